// Reads the default scene of a glTF 2 file, as text or GLB.
#pragma once

#include "formats/model/model_file.h"

namespace fieldbake {

ModelFile decode_gltf(const std::filesystem::path& path, FileReader read, MemoryLimit memory);

}  // namespace fieldbake

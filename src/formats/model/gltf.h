// Reads the default scene of a glTF 2 file, as text or GLB, into one mesh.
#pragma once

#include "formats/model/model.h"

namespace fieldbake {

Model decode_gltf(const std::filesystem::path& path, FileReader read, MemoryLimit memory);

}  // namespace fieldbake

// Reads Wavefront OBJ models. Unlike tinyobjloader, it refuses what is not a number rather than read 0,
// rounds the same on every CPU, and takes file names with spaces and backslashes.
#pragma once

#include "formats/model/model_file.h"

namespace fieldbake {

ModelFile decode_obj(const std::filesystem::path& path, FileReader read, MemoryLimit memory);

}  // namespace fieldbake

// What `info` says of a model file.
#pragma once

#include "formats/model/model_file.h"
#include "json.h"

namespace fieldbake {

/// Reads it as a scene would, and prints its warnings. Throws Error.
std::shared_ptr<const ModelFile> read_model(const std::filesystem::path& path);

/// Prints it too. Throws Error.
Json describe_model(const std::string& path);

}  // namespace fieldbake

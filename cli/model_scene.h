// The scene that `init` writes for a model file.
#pragma once

#include <filesystem>
#include <string>

namespace fieldbake {

/// As YAML, for a file in `folder`. Throws Error.
std::string scene_for_model(const std::filesystem::path& model, const std::filesystem::path& folder);

}  // namespace fieldbake

// `--watch`.
#pragma once

#include "scene_options.h"

namespace fieldbake {

/// Runs the batch, and starts again whenever a file that it read or a folder of scenes changes, until a
/// signal stops the program. What has not changed comes from the cache, which is a temporary one if none was
/// given.
[[noreturn]] void watch(const SceneOptions& scenes, const std::vector<std::string>& operands,
                        BatchOptions options);

}  // namespace fieldbake

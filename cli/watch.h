// `--watch`.
#pragma once

#include "pipeline/batch.h"

namespace fieldbake {

/// Runs the batch, and again whenever a file that it read changes, until a signal stops the program.
/// What has not changed comes from the cache, which is a temporary one if none was given.
[[noreturn]] void watch(const std::vector<SceneRequest>& requests, BatchOptions options);

}  // namespace fieldbake

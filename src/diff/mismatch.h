// Differences between two files in anything but their samples.
#pragma once

#include "diff/contents.h"
#include "diff/limits.h"

namespace fieldbake {

/// How their parts, sizes, windows, channel names, bounds or other records differ; empty if they do not.
std::string describe_mismatch(const Contents& golden, const Contents& actual, const CompareLimits& limits);

/// To follow the reason why two PNGs differ; empty unless both record a range, and those differ.
std::string describe_other_range(const Contents& golden, const Contents& actual);

}  // namespace fieldbake

// Whether two renders show one picture, and differ only in their noise.
#pragma once

#include "diff/contents.h"

namespace fieldbake {

/// Where the files differ by more than noise explains; empty if they do not. Their shapes must match, and
/// their values be finite.
std::string find_change_beyond_noise(const Contents& golden, const Contents& actual);

}  // namespace fieldbake

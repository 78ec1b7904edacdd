// Changes that FLIP cannot see, because they lie beyond what a screen shows.
#pragma once

#include "diff/contents.h"

namespace fieldbake {

/// A warning if the parts of R, G and B that are above 1 or below 0 changed by more than the share `limit`:
/// of the picture's sum, which a small bright light rules, or of each sample on average.
std::optional<std::string> describe_change_beyond_flip(const Contents& golden, const Contents& actual,
                                                       double limit);

}  // namespace fieldbake

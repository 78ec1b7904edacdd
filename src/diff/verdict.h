// From measured errors to pass or fail.
#pragma once

#include "diff/comparison.h"

namespace fieldbake {

/// Why these measures break the limits; empty if they do not. `units` is "pixels", "cells" or "numbers".
std::string find_fault(const Measures& measures, const CompareLimits& limits, std::string_view units);

}  // namespace fieldbake

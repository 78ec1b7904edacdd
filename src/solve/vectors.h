// The arrays that solvers work on.
#pragma once

#include "core/grid.h"
#include "simd/instruction_set.h"

namespace fieldbake::solve {

/// Always of whole vectors of lanes.
using Vector = Buffer<float>;

}  // namespace fieldbake::solve

// The arrays that solvers work on.
#pragma once

#include <array>

#include "core/buffer.h"
#include "simd/instruction_set.h"

namespace fieldbake::solve {

using Cell = std::array<int, 3>;

/// Always of whole vectors of lanes.
using Vector = Buffer<float>;

/// `count`, raised to whole vectors.
constexpr size_t padded(size_t count) { return (count + kMostLanes - 1) / kMostLanes * kMostLanes; }

}  // namespace fieldbake::solve

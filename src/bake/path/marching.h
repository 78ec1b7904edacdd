// The eikonal equation, |grad T| = cost, by the fast marching method (Sethian 1996) with second-order upwind
// differences.
#pragma once

#include "bake/path/padded_grid.h"

namespace fieldbake::path {

/// Walls count as settled at an infinite distance, so no way leads through them.
inline constexpr double kWall = kInfinity, kUnreached = -kInfinity;

/// `distances` holds 0 in goals, kWall in walls and the padding, and kUnreached elsewhere. It is left with
/// the distance to a goal, which is infinite where there is no way. `costs` is as long, or empty if all
/// are 1.
void march(const PaddedGrid& padded, std::span<double> distances, std::span<const float> costs,
           Progress progress);

}  // namespace fieldbake::path

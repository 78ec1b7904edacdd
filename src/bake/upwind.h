// Follows a wind backwards from many points at once, on lanes.
#pragma once

#include "core/grid.h"

namespace fieldbake {

/// How many floats one read of the wind takes, from the start of any cell.
inline constexpr int kQuadFloats = 4;

/// A grid for lanes to read as `sample` does. Points are floats, measured from an anchor in the world.
struct AnchoredGrid {
  const float* values;
  int dimensions, channels;
  bool tiles;
  std::array<int, 3> size;
  std::array<int, 3> world_axis;       ///< that each of its own axes lies along
  std::array<float, 3> scale, offset;  ///< from a point to cells, which run from 0 to `size`

  /// The grid must have fewer than 2^31 values.
  AnchoredGrid(const Grid& grid, Vec3 anchor);
};

struct Upwind {
  AnchoredGrid source;
  AnchoredGrid wind;  ///< with room after its values for a whole read of the last cell
  Box windy;          ///< a path ends where it leaves this
  int steps;          ///< of the classic Runge-Kutta method
  float dt;
  bool trail;
  /// A trail stops once it can find nothing larger. For that: the source's largest value and, in its cells, a
  /// box around all that is above 0 and one around every move that a step can make.
  float peak;
  Box support, drift;
  /// For each cell of the source, the largest value near it: on any half step whose middle lies between its
  /// centre and the next ones up.
  Buffer<float> ceilings;
};

/// Fills a row of `count` cells. It begins at `start`, half a cell before the first centre, and runs along x.
void follow_upwind(const Upwind& upwind, Vec3 start, double cell_size, int count, float* row);

}  // namespace fieldbake

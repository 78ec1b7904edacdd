// Where a grid of densities holds nothing, so that rays can stride over it.
#pragma once

#include "core/grid.h"

namespace fieldbake {

struct EmptySpace {
  static constexpr int kBlockSide = 4;  ///< in cells

  std::array<int32_t, 3> blocks{};
  /// For each block, how many blocks away the nearest one with any density is, along the axis where that is
  /// most.
  std::vector<float> clearances;

  Box filled;  ///< holds every point at which the interpolated value is above 0
  bool reaches_bounds = false;
  float peak = 0;

  EmptySpace() = default;
  explicit EmptySpace(const Grid& grid);
};

}  // namespace fieldbake

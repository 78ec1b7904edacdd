// The boxes of cells that noise is computed in: large enough to share work, small enough to stay in cache.
#pragma once

#include "core/callables.h"
#include "core/grid.h"
#include "core/progress.h"

namespace fieldbake {

struct Block {
  static constexpr std::array<int, 3> kLargest{64, 128, 16};

  std::array<int, 3> first, size;

  /// The cell centres along an axis, with `margin` more at each end, in metres from the bounds' lowest
  /// corner; in a tile the margin wraps. Unlike world positions, these are as exact far from the origin as
  /// near it.
  std::vector<double> centres(const GridLayout& layout, int axis, int margin = 0) const;
};

/// On all cores.
void for_each_block(const GridLayout& layout, Progress progress, FunctionRef<void(const Block&)> visit);

/// On all cores, and added in a fixed order.
double sum_over_blocks(const GridLayout& layout, Progress progress, FunctionRef<double(const Block&)> term);

}  // namespace fieldbake

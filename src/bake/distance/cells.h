// The exact signed distance to a set of cells, each taken as the whole of its box.
#pragma once

#include "core/grid.h"
#include "core/progress.h"

namespace fieldbake {

/// `marks` has a byte for each cell: 1 inside, and 0 outside. The grid's border is no edge, so the result is
/// infinite if all cells are on one side.
Grid distance_to_cells(const GridLayout& layout, std::span<const uint8_t> marks, Progress progress);

/// What that needs for each cell, besides its result.
inline constexpr double kCellDistanceBytes = sizeof(double);

}  // namespace fieldbake

// Which way to go from each cell.
#pragma once

#include "bake/path/padded_grid.h"

namespace fieldbake::path {

/// Unit vectors down the distances that `march` left, or 0. A step of up to one cell along a cell's vector,
/// from anywhere in it, ends in that cell or in one that is nearer to a goal.
Grid directions_of(const PaddedGrid& padded, std::span<const double> distances);

}  // namespace fieldbake::path

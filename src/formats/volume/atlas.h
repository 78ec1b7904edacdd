// Atlases: the slices of a volume, or the frames of a sequence, as tiles from left to right and then down.
#pragma once

#include <optional>

#include "formats/volume/axes.h"

namespace fieldbake {

/// Columns and rows, whose product is `tiles`: engines count a blank tile as a slice. Without `columns`, the
/// squarest pair that is no higher than wide. Throws bad_input if `columns` does not divide `tiles`.
std::array<int, 2> atlas_shape(int tiles, std::optional<int> columns);

/// The 2D layout of an atlas of the slices. Throws bad_input if that is too large for a picture.
GridLayout atlas_layout(const GridLayout& volume, std::optional<int> columns);

Grid pack_atlas(const OrientedGrid& volume, std::optional<int> columns);

/// A flipbook's tile: a frame with that many more pixels on every side.
GridLayout padded(GridLayout frame, int padding);

/// The frames are 2D grids of one size; the names of their channels are kept. Padding repeats their edges.
Grid pack_flipbook(const std::vector<GridPtr>& frames, std::optional<int> columns, int padding = 0);

/// A volume of unit cells. Throws bad_input unless the picture is exactly an atlas of that size.
Grid unpack_atlas(const Grid& atlas, std::array<int, 3> size, std::optional<int> columns);

}  // namespace fieldbake

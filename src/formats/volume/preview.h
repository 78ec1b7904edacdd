// Pictures of grids that are for people to look at. Pixels are 8-bit sRGB, with cell (0, 0) at the top left.
#pragma once

#include <cstdint>

#include "core/grid.h"
#include "formats/options.h"

namespace fieldbake {

struct Preview {
  int width = 0, height = 0;
  Buffer<uint8_t> rgb;
};

struct PreviewStyle {
  Interval range;  ///< the values, or speeds, at the two ends of the map
  ColorMap map = ColorMap::kViridis;
  const Grid* walls = nullptr;  ///< of the same size; 1 in the cells to draw as walls
};

/// A 2D grid of one channel, a pixel for each cell.
Preview color_cells(const Grid& grid, const PreviewStyle& style);

/// A 2D grid, enlarged if it is small. One channel is coloured by its value; vectors are drawn as streaks
/// along their first two components, coloured by speed.
Preview draw_preview(const Grid& grid, const PreviewStyle& style);

}  // namespace fieldbake

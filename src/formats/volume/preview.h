// Pictures of grids that are for people to look at. Pixels are sRGB, with cell (0, 0) at the top left.
#pragma once

#include "formats/image/image.h"
#include "formats/options.h"

namespace fieldbake {

struct PreviewStyle {
  Interval range;  ///< the values, or speeds, at the two ends of the map
  ColorMap map = ColorMap::kViridis;
  const Grid* walls = nullptr;  ///< of the same size; 1 in the cells to draw as walls
  SampleType type = SampleType::kUint8;
};

/// A 2D grid of one channel, a pixel for each cell.
Image color_cells(const Grid& grid, const PreviewStyle& style);

/// A 2D grid, enlarged if it is small. One channel is coloured by its value; vectors are drawn as streaks
/// along their first two components, coloured by speed; packed channels are red, green and blue.
Image draw_preview(const Grid& grid, const PreviewStyle& style);

}  // namespace fieldbake

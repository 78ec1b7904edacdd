// Linear colour from an image, between its pixels.
#pragma once

#include "formats/model/model.h"

namespace fieldbake {

/// `column` and `row` are whole numbers of any size. sRGB is decoded, and no channel is negative.
Vec3 texel_color(const Image& image, double column, double row, std::array<Wrap, 2> wrap);

/// Bilinear. (0, 0) is the top left corner and (1, 1) the bottom right.
Vec3 filtered_color(const Image& image, double u, double v, std::array<Wrap, 2> wrap);

}  // namespace fieldbake

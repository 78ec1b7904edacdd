// Linear colour from an image, between its pixels.
#pragma once

#include "formats/model.h"

namespace fieldbake {

/// (0, 0) is the top left corner and (1, 1) the bottom right. sRGB is decoded first, and no channel is
/// negative.
Vec3 filtered_color(const Image& image, double u, double v, std::array<Wrap, 2> wrap);

}  // namespace fieldbake

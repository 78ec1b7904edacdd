// Colour from a bake, for textures and volumes.
#pragma once

#include "core/color.h"
#include "core/grid.h"
#include "core/ramp.h"

namespace fieldbake {

/// Through the ramp, by the value or by a vector's length; with no ramp, the channels are the colour.
inline Vec3 baked_color(const Grid& grid, const Ramp<Color>& ramp, Vec3 p) {
  const GridSample value = sample_world(grid, p);
  const bool is_scalar = grid.layout.channels == 1;
  const Vec3 vector = is_scalar ? Vec3::all(value[0]) : Vec3{value[0], value[1], value[2]};
  return ramp.empty() ? max(vector, {}) : evaluate(ramp, is_scalar ? value[0] : length(vector));
}

}  // namespace fieldbake

// Noise that is displaced by other noise. Its points no longer lie in rows, so each is worked out alone.
#pragma once

#include "bake/noise/block.h"
#include "bake/noise/fractal.h"

namespace fieldbake {

struct Warp {
  std::vector<Fractal> shifts;  ///< in metres, along each of the grid's axes

  /// One octave of Perlin noise for each axis, which tiles, evolves and loops as `noise` does. `strength` is
  /// the longest shift, in cells of the first octave.
  Warp(const NoiseSettings& noise, double strength, const GridLayout& layout, double time);
};

void fill_warped(const Fractal& fractal, const Warp& warp, const Block& block, Grid& grid);

}  // namespace fieldbake

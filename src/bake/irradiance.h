// What `type: irradiance` asks of the renderer, which lies above the bakes.
#pragma once

#include "core/grid.h"

namespace fieldbake {

struct Detector {
  GridLayout layout;
  double at;  ///< along the axis at right angles to its plane
  bool wants_grid;
};

struct Detected {
  Grid irradiance;  ///< if it was wanted
  /// Of the bent light within the bounds.
  double flux = 0;
  std::array<double, 2> centroid{};
  double rms_radius = 0;
};

}  // namespace fieldbake

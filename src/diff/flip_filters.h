// The filters of FLIP, each as the 1D factors of a separable kernel.
#pragma once

#include <array>

namespace fieldbake {

struct FlipFilters {
  static constexpr int kRadius = 10;  ///< three deviations of the widest
  using Taps = std::array<float, 2 * kRadius + 1>;

  /// The eye's contrast sensitivity in each opponent channel. Blue-yellow is the sum of two kernels.
  Taps achromatic, red_green, blue_yellow_wide, blue_yellow_narrow;
  /// A Gaussian and its two derivatives, which find edges and points.
  Taps smooth, edge, point;

  FlipFilters();
};

}  // namespace fieldbake

// The endless fog along a straight line, where its extinction is sigma x exp(-slope x distance).
#pragma once

#include "core/vec.h"
#include "simd/maths.h"

namespace fieldbake {

/// 1 - exp(-depth), without the cancellation in thin fog.
inline double opacity_of(double depth) {
  return depth > 1e-4 ? 1 - maths::exp(-depth) : depth * (1 - depth / 2);
}

/// The inverse of `opacity_of`.
inline double depth_of(double opacity) {
  return std::abs(opacity) > 1e-4 ? -maths::log(1 - opacity) : opacity * (1 + opacity / 2);
}

struct Haze {
  /// Exponents stay within this, so that no product overflows; fog is opaque or absent long before.
  static constexpr double kSteepest = 200;

  double sigma = 0, slope = 0;

  double extinction(double distance) const {
    return slope == 0 ? sigma : sigma * maths::exp(-fall(distance));
  }
  double depth(double distance) const {
    const double x = fall(distance);
    return std::abs(x) < 1e-4 ? sigma * distance * (1 - x / 2) : sigma * distance / x * (1 - maths::exp(-x));
  }
  /// The inverse of `depth`.
  double distance_at(double depth) const {
    return std::abs(slope) < 1e-30 ? depth * (1 / sigma) : depth_of(depth * (slope / sigma)) * (1 / slope);
  }

 private:
  double fall(double distance) const { return std::max(slope * distance, -2 * kSteepest); }
};

}  // namespace fieldbake

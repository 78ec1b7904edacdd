// The endless fog along a straight line, where its extinction is sigma x exp(-slope x distance).
#pragma once

#include "core/vec.h"
#include "simd/maths.h"

namespace fieldbake {

/// 1 - exp(-depth), without the cancellation in thin fog.
inline double opacity_of(double depth) { return depth > 40 ? 1 : depth * maths::mean_decay(depth); }

/// -ln(1 - x) / x, for x below 1.
inline double log_ratio(double x) {
  return std::abs(x) < 1e-3 ? 1 + x * (0.5 + x * (1.0 / 3 + x / 4)) : -maths::log(1 - x) / x;
}

struct Haze {
  /// Exponents stay within this, so that no product overflows; fog is opaque or absent long before.
  static constexpr double kSteepest = 200;

  double sigma = 0, slope = 0;

  double extinction(double distance) const {
    return slope == 0 ? sigma : sigma * maths::exp(-fall(distance));
  }
  double depth(double distance) const {
    return slope == 0 ? sigma * distance : sigma * distance * maths::mean_decay(fall(distance));
  }
  /// The inverse of `depth`.
  double distance_at(double depth) const { return depth / sigma * log_ratio(depth / sigma * slope); }

 private:
  double fall(double distance) const { return std::max(slope * distance, -2 * kSteepest); }
};

}  // namespace fieldbake

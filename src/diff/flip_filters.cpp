#include "diff/flip_filters.h"

#include <numeric>

#include "core/callables.h"
#include "core/vec.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

using Taps = FlipFilters::Taps;
constexpr int kRadius = FlipFilters::kRadius;
constexpr double kPixelsPerDegree = radians(3840);  // 3840 pixels across, from as far as the screen is wide

Taps sampled(FunctionRef<double(double)> weight, int radius = kRadius) {
  Taps taps{};
  for (int x = -radius; x <= radius; ++x) taps[x + kRadius] = float(weight(x));
  return taps;
}

double sum_of(const Taps& taps) { return std::accumulate(taps.begin(), taps.end(), 0.0); }

/// Scaled so that the positive taps sum to `total`, and the negative ones to minus that.
Taps balanced(Taps taps, double total = 1) {
  double positive = 0, negative = 0;
  for (const float tap : taps) (tap > 0 ? positive : negative) += std::abs(tap);
  for (float& tap : taps) {
    if (tap != 0) tap = float(tap * total / (tap > 0 ? positive : negative));
  }
  return taps;
}

/// exp(-pi^2 x^2 / b), with x in degrees.
Taps sensitivity(double b) {
  return sampled([&](double x) { return maths::exp(-square(kPi * x / kPixelsPerDegree) / b); });
}

/// The sum of the 2D kernel a sqrt(pi / b) exp(-pi^2 r^2 / b).
double volume(double a, double b) { return a * std::sqrt(kPi / b) * square(sum_of(sensitivity(b))); }

}  // namespace

// The constants are the paper's.
FlipFilters::FlipFilters() {
  const double wide = volume(34.1, 0.04), narrow = volume(13.5, 0.025);
  achromatic = balanced(sensitivity(0.0047));
  red_green = balanced(sensitivity(0.0053));
  blue_yellow_wide = balanced(sensitivity(0.04), std::sqrt(wide / (wide + narrow)));
  blue_yellow_narrow = balanced(sensitivity(0.025), std::sqrt(narrow / (wide + narrow)));

  constexpr double kEdgeWidth = 0.082, kSigma = kEdgeWidth / 2 * kPixelsPerDegree;  // degrees; pixels
  const int radius = int(std::ceil(3 * kSigma));
  const auto gaussian = [&](double x) { return maths::exp(-square(x / kSigma) / 2); };
  smooth = balanced(sampled(gaussian, radius));
  edge = balanced(sampled([&](double x) { return -x * gaussian(x); }, radius));
  point = balanced(sampled([&](double x) { return (square(x / kSigma) - 1) * gaussian(x); }, radius));
}

}  // namespace fieldbake

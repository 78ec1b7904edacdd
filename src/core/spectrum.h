// From wavelengths to colours.
#pragma once

#include "core/callables.h"
#include "core/color.h"

namespace fieldbake {

/// What the CIE's standard observer makes of a spectrum, up to a factor. Wavelengths are in micrometres. A
/// channel is negative where Rec. 709 cannot show the colour.
Vec3 rgb_of_spectrum(FunctionRef<double(double wavelength)> power);

/// Where glass disperses white light, that is parted into bands of equal width.
struct Bands {
  static constexpr int kCount = 16;
  static constexpr float kShortest = 0.4F, kWidth = 0.3F / kCount;

  /// No channel is negative, and their mean is white.
  static const std::array<std::array<float, 4>, kCount>& colors();
};

/// Cauchy's law, n = A + B / wavelength^2, from the index at 587.6 nm and Abbe's number.
struct Cauchy {
  static constexpr double kBlue = 0.4861327, kYellow = 0.5875618, kRed = 0.6562725;

  static constexpr double coefficient(double ior, double abbe) {
    return (ior - 1) / (abbe * (1 / square(kBlue) - 1 / square(kRed)));
  }
};

}  // namespace fieldbake

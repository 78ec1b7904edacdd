#include "core/black_body.h"

#include "core/spectrum.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

/// Planck's law, up to a factor, in channels that may be negative.
Vec3 planck(double kelvin) {
  constexpr double kSecondRadiationConstant = 14387.77;  // micrometre kelvins
  return rgb_of_spectrum([&](double wavelength) {
    const double x = kSecondRadiationConstant / (wavelength * kelvin);
    const double photons = maths::exp(-x) / (x * maths::mean_decay(x));  // 1 / (e^x - 1)
    return photons / (wavelength * square(square(wavelength)));
  });
}

Color radiance_at(double kelvin) {
  const Vec3 exact = planck(kelvin), shown = max(exact, {});
  return luminance(exact) > 0 ? shown * (luminance(exact) / luminance(shown)) : Vec3{};
}

}  // namespace

Color black_body_beside(double kelvin, double reference_kelvin) {
  return kelvin > 1 ? radiance_at(kelvin) / luminance(radiance_at(reference_kelvin)) : Vec3{};
}

std::optional<double> temperature_of(const Color& color) {
  double cooler = kCoolestKelvin, hotter = kHottestKelvin;
  for (int halvings = 0; halvings < 48; ++halvings) {
    const double middle = std::sqrt(cooler * hotter);
    (black_body(middle).x >= color.x ? cooler : hotter) = middle;
  }
  return length(black_body(cooler) - color) < 1e-9 ? std::optional(cooler) : std::nullopt;
}

}  // namespace fieldbake

// The colours of things that glow with heat.
#pragma once

#include <optional>

#include "core/color.h"

namespace fieldbake {

/// Temperatures outside these have no use as colours: they are the deepest red and the limit of blue.
inline constexpr double kCoolestKelvin = 100, kHottestKelvin = 1e9;

/// On a scale on which a body at `reference_kelvin` has a luminance of 1. Channels that Rec. 709 would need
/// to be negative are 0.
Color black_body_beside(double kelvin, double reference_kelvin);

inline Color black_body(double kelvin) { return black_body_beside(kelvin, kelvin); }

/// The inverse of that; none for any other colour. The deepest reds all look alike, and give the hottest of
/// them.
std::optional<double> temperature_of(const Color& color);

}  // namespace fieldbake

// Colours are linear Rec. 709. This is their way to a screen: tone maps, the sRGB curve and colour maps.
#pragma once

#include <array>
#include <cstdint>

#include "core/vec.h"

namespace fieldbake {

/// Red, green and blue in x, y and z. A type of its own, because a scene may write it as "#rrggbb".
struct Color : Vec3 {
  constexpr Color() = default;
  constexpr Color(Vec3 rgb) : Vec3(rgb) {}
  constexpr Color(double red, double green, double blue) : Vec3{red, green, blue} {}
  constexpr explicit Color(double grey) : Vec3{grey, grey, grey} {}
};

constexpr double luminance(Vec3 color) { return dot(color, {0.2126, 0.7152, 0.0722}); }

double linear_from_srgb(double encoded);
double srgb_from_linear(double linear);
/// The nearest of the 256 sRGB codes; 0 for NaN.
uint8_t srgb_byte(double linear);

enum class ToneMap { kNeutral, kAgx, kNone };
constexpr auto words(ToneMap) { return std::array{"neutral", "agx", "none"}; }

/// From scene radiance to linear display values within 0..1.
Color tone_map(Color radiance, ToneMap map = ToneMap::kNeutral);

enum class ColorMap { kViridis, kMagma };
constexpr auto words(ColorMap) { return std::array{"viridis", "magma"}; }

/// The sRGB-encoded colour, within 0..1, for `t` clamped to 0..1.
Vec3 false_color(double t, ColorMap map);

}  // namespace fieldbake

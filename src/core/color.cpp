#include "core/color.h"

#include "simd/maths.h"

namespace fieldbake {
namespace {

Vec3 clamp(Vec3 color, double low, double high) { return min(max(Vec3::all(low), color), Vec3::all(high)); }

/// Khronos PBR Neutral, from the equations of its specification.
Vec3 neutral(Vec3 color) {
  constexpr double kFresnel = 0.04, kKnee = 0.8 - kFresnel, kDesaturation = 0.15;
  const double darkest = smallest(color);
  color = color - Vec3::all(darkest <= 2 * kFresnel ? darkest - square(darkest) / (4 * kFresnel) : kFresnel);
  const double peak = largest(color);
  if (peak <= kKnee) return color;
  const double new_peak = 1 - square(1 - kKnee) / (peak + 1 - 2 * kKnee);
  return mix(Vec3::all(new_peak), color * (new_peak / peak), 1 / (kDesaturation * (peak - new_peak) + 1));
}

/// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial fit of its contrast curve.
Vec3 agx(Vec3 color) {
  constexpr Mat3 kInset{{{{0.842479062253094, 0.0784335999999992, 0.0792237451477643},
                          {0.0423282422610123, 0.878468636469772, 0.0791661274605434},
                          {0.0423756549057051, 0.0784336, 0.879142973793104}}}};
  constexpr Mat3 kOutset{{{{1.19687900512017, -0.0980208811401368, -0.0990297440797205},
                           {-0.0528968517574562, 1.15190312990417, -0.0989611768448433},
                           {-0.0529716355144438, -0.0980434501171241, 1.15107367264116}}}};
  constexpr double kLowestStop = -12.47393, kHighestStop = 4.026069;
  const auto contrast = [&](double linear) {
    const double stops = maths::log(std::max(linear, 1e-10)) / std::numbers::ln2;
    const double x = std::clamp((stops - kLowestStop) / (kHighestStop - kLowestStop), 0.0, 1.0);
    return (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  };
  const Vec3 inset = kInset * color;
  const Vec3 shown = clamp(kOutset * Vec3{contrast(inset.x), contrast(inset.y), contrast(inset.z)}, 0, 1);
  return {maths::pow(shown.x, 2.2), maths::pow(shown.y, 2.2), maths::pow(shown.z, 2.2)};
}

/// Finds sRGB codes without a power: a table gives the code to within one, and a threshold settles it.
struct SrgbCodes {
  static constexpr int kBins = 4096;  // narrower than the narrowest code, 1 / 3295
  std::array<double, 256> upper{};    // the linear value at which each code ends
  std::array<uint8_t, kBins> lowest{};

  SrgbCodes() {
    for (int code = 0; code < 256; ++code) upper[code] = linear_from_srgb((code + 0.5) / 255);
    for (int bin = 0, code = 0; bin < kBins; ++bin) {
      if (upper[code] <= double(bin) / kBins) ++code;
      lowest[bin] = code;
    }
  }
};

}  // namespace

double linear_from_srgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : maths::pow((encoded + 0.055) / 1.055, 2.4);
}

double srgb_from_linear(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * maths::pow(linear, 1 / 2.4) - 0.055;
}

uint8_t srgb_byte(double linear) {
  static const SrgbCodes kCodes;
  if (!(linear > 0)) return 0;
  if (linear >= 1) return 255;
  const uint8_t code = kCodes.lowest[static_cast<int>(linear * SrgbCodes::kBins)];
  return code + (linear >= kCodes.upper[code] ? 1 : 0);
}

Color tone_map(Color radiance, ToneMap map) {
  const Vec3 color = clamp(radiance, 0, 1e30);
  return clamp(map == ToneMap::kNeutral ? neutral(color) : map == ToneMap::kAgx ? agx(color) : color, 0, 1);
}

Vec3 false_color(double t, ColorMap map) {
  // Eleven even stops of the maps by Stéfan van der Walt and Nathaniel Smith (CC0).
  constexpr std::array<uint32_t, 11> kViridis{0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c,
                                              0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725};
  constexpr std::array<uint32_t, 11> kMagma{0x000004, 0x140e36, 0x3b0f70, 0x641a80, 0x8c2981, 0xb73779,
                                            0xde4968, 0xf7705c, 0xfe9f6d, 0xfecf92, 0xfcfdbf};
  const auto stop = [&](int i) {
    const uint32_t rgb = (map == ColorMap::kViridis ? kViridis : kMagma)[i];
    return Vec3{double(rgb >> 16), double(rgb >> 8 & 255), double(rgb & 255)} / 255;
  };
  const double x = t > 0 ? std::min(t, 1.0) * 10 : 0;
  const int i = std::min(static_cast<int>(x), 9);
  return mix(stop(i), stop(i + 1), x - i);
}

}  // namespace fieldbake

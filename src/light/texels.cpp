#include "light/texels.h"

namespace fieldbake {
namespace {

/// Every 8- and 16-bit code is in the table.
double decode(float encoded) {
  static const std::vector<float> kLinear = [] {
    std::vector<float> table(65536);
    for (size_t code = 0; code < table.size(); ++code)
      table[code] = float(linear_from_srgb(double(code) / 65535));
    return table;
  }();
  return kLinear[size_t(std::floor(encoded * 65535.0 + 0.5))];
}

int wrapped(double index, int count, Wrap wrap) {
  if (index >= 0 && index < count) return int(index);
  if (wrap == Wrap::kClamp) return index < 0 ? 0 : count - 1;
  const int period = wrap == Wrap::kMirror ? 2 * count : count;
  const int place = int(int64_t(std::clamp(index, -1e18, 1e18)) % period + period) % period;
  return place < count ? place : period - 1 - place;
}

}  // namespace

Vec3 texel_color(const Image& image, double column, double row, std::array<Wrap, 2> wrap) {
  const size_t at = image.index(wrapped(column, image.width, wrap[0]), wrapped(row, image.height, wrap[1]));
  const auto channel = [&](int c) {
    return image.is_linear() ? std::max<double>(image[at + c], 0) : decode(image[at + c]);
  };
  return image.channels < 3 ? Vec3::all(channel(0)) : Vec3{channel(0), channel(1), channel(2)};
}

Vec3 filtered_color(const Image& image, double u, double v, std::array<Wrap, 2> wrap) {
  const double x = u * image.width - 0.5, y = v * image.height - 0.5;
  const double left = std::floor(x), top = std::floor(y);
  const auto texel = [&](double i, double j) { return texel_color(image, i, j, wrap); };
  return mix(mix(texel(left, top), texel(left + 1, top), x - left),
             mix(texel(left, top + 1), texel(left + 1, top + 1), x - left), y - top);
}

}  // namespace fieldbake

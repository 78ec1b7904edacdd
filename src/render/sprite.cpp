#include "render/sprite.h"

#include "core/parallel.h"

namespace fieldbake {
namespace {

struct StraightColor {
  Vec3 color;
  double alpha;
};

template <class Function>
Vec3 each(Vec3 v, const Function& f) {
  return {f(v.x), f(v.y), f(v.z)};
}

/// A flame gives far more light than it hides, which a PNG cannot say. Its alpha is raised instead, until
/// over black it looks as it does in an opaque picture. Viewers blend sRGB codes and engines blend light, and
/// the two agree the better the higher that alpha is.
StraightColor straightened(Vec3 light, double alpha, ToneMap map) {
  constexpr double kBrightSurface = 1.5, kFlame = 4.5;
  if (largest(light) <= kBrightSurface * alpha)
    return {alpha > 0 ? tone_map(light / alpha, map) : Vec3{}, alpha};
  const double glow = std::min((largest(light) / alpha - kBrightSurface) / (kFlame - kBrightSurface), 1.0);
  const Vec3 opaque = each(tone_map(light, map), srgb_from_linear);
  const Vec3 over_black =
      glow < 1 ? mix(each(tone_map(light / alpha, map), srgb_from_linear) * alpha, opaque, glow) : opaque;
  alpha = mix(alpha, std::max(alpha, 1 - square(1 - largest(opaque))), glow);
  return {alpha > 0 ? each(over_black / alpha, linear_from_srgb) : Vec3{}, alpha};
}

/// It writes only colours under alpha 0, and reads only others.
void bleed_row(Grid& sprite, int y) {
  const auto [width, height, depth] = sprite.layout.size;
  constexpr int kNone = kBleed + 1;
  std::vector<int> rise(width, kNone);  // to the nearest pixel of each column that shows
  for (int dy = -kBleed; dy <= kBleed; ++dy) {
    for (int x = 0; y + dy >= 0 && y + dy < height && x < width; ++x) {
      if (sprite.at(x, y + dy)[3] > 0 && std::abs(dy) < std::abs(rise[x])) rise[x] = dy;
    }
  }
  for (int x = 0; x < width; ++x) {
    int least = kBleed * kBleed + 1;
    for (int from = std::max(x - kBleed, 0); rise[x] != 0 && from <= std::min(x + kBleed, width - 1);
         ++from) {
      const int distance2 = (from - x) * (from - x) + rise[from] * rise[from];
      if (distance2 >= least) continue;
      least = distance2;
      std::copy_n(sprite.at(from, y + rise[from]), 3, sprite.at(x, y));
    }
  }
}

}  // namespace

bool is_sprite(const Output& output, bool is_transparent) {
  return is_transparent && !output.bake && output.extension() == ".png" &&
         output.passes.front() == Pass::kColor;
}

Grid sprite_of(const Grid& film, const Output& output) {
  Grid sprite(film.layout.with_channels(4));
  sprite.names = channels_of(Pass::kColor);
  const double gain = output.gain();
  parallel_for(film.layout.cells(), 16384, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel) {
      const float* value = &film.values[pixel * film.layout.channels];
      const auto [color, alpha] =
          straightened(Vec3{value[0], value[1], value[2]} * gain, value[3], output.tonemap);
      std::ranges::copy(std::array{float(color.x), float(color.y), float(color.z), float(alpha)},
                        &sprite.values[pixel * 4]);
    }
  });
  parallel_for(sprite.layout.size[1], 1, [&](size_t y, size_t) { bleed_row(sprite, int(y)); });
  return sprite;
}

}  // namespace fieldbake

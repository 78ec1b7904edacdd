#include "light/stars.h"

#include "core/random.h"

namespace fieldbake {
namespace {

uint64_t hash_cell(uint64_t seed, double i, double j, double k) {
  return scramble(seed + uint64_t(int64_t(i)) * 0x9E3779B1 + uint64_t(int64_t(j)) * 0x85EBCA77C2B2 +
                  uint64_t(int64_t(k)) * 0x27D4EB2F165667C5);
}

/// Smooth, from 0 to 1.
double clouds(uint64_t seed, Vec3 p) {
  const Vec3 cell = floor(p), f = p - cell;
  const Vec3 t = f * f * (Vec3::all(3) - f * 2);
  const auto corner = [&](int i, int j, int k) {
    return unit_from_bits(hash_cell(seed, cell.x + i, cell.y + j, cell.z + k));
  };
  const auto row = [&](int j, int k) { return mix(corner(0, j, k), corner(1, j, k), t.x); };
  return mix(mix(row(0, 0), row(1, 0), t.y), mix(row(0, 1), row(1, 1), t.y), t.z);
}

Vec3 milky_band(uint64_t seed, Vec3 direction) {
  constexpr Vec3 kPole{0.5, 0.86, 0.1};
  const double band = square(std::max(0.0, 1 - square(dot(direction, kPole) / 0.4)));
  if (band == 0) return {};
  const double dust = (4 * clouds(seed, direction * 7) + 2 * clouds(seed + 1, direction * 19) +
                       clouds(seed + 2, direction * 47)) /
                      7;
  return mix(Vec3{0.45, 0.55, 1}, Vec3{1, 0.8, 0.65}, band * dust) * (4 * square(band * dust) * dust);
}

/// The sky is a cube of cells, each with at most one star, kept clear of the cell's border.
Vec3 star(const StarSky& sky, uint64_t seed, Vec3 direction) {
  const int face = largest_axis(abs(direction)), x = (face + 1) % 3, y = (face + 2) % 3;
  const Vec3 on_cube = direction / std::abs(direction[face]);
  const double cells = std::ceil(std::sqrt(sky.count / (4 * kPi)));  // from a face's middle to its edge
  const double i = std::floor(on_cube[x] * cells), j = std::floor(on_cube[y] * cells);
  uint64_t bits = hash_cell(seed, i, j, on_cube[face] * (face + 1));
  const auto next = [&] { return unit_from_bits(bits = scramble(bits)); };

  const double radius = radians(sky.size) / 2, margin = std::min(2.5 * radius * cells, 0.5);
  Vec3 place = on_cube;
  place[x] = (i + mix(margin, 1 - margin, next())) / cells;
  place[y] = (j + mix(margin, 1 - margin, next())) / cells;
  const Vec3 miss = normalize(place) - direction;
  const double profile = 1 - dot(miss, miss) / square(radius);
  // Cells near the cube's corners cover less sky, so fewer of them have a star.
  if (profile <= 0 || next() * dot(place, place) * length(place) > sky.count / (4 * kPi * square(cells)))
    return {};

  const double brightness = 0.2 / (next() + 0.015);  // many faint stars and a few bright ones
  const double heat = next();
  const Vec3 tint = heat < 0.5 ? mix(Vec3{1, 0.62, 0.36}, Vec3::all(1), 2 * heat)
                               : mix(Vec3::all(1), Vec3{0.55, 0.7, 1}, 2 * heat - 1);
  return tint * (brightness * square(profile));
}

}  // namespace

Vec3 starlight(const StarSky& sky, Vec3 direction) {
  const uint64_t seed = scramble(sky.seed);
  return star(sky, seed, direction) + (sky.galaxy > 0 ? milky_band(seed, direction) * sky.galaxy : Vec3{});
}

}  // namespace fieldbake

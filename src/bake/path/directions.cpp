#include "bake/path/directions.h"

namespace fieldbake::path {
namespace {

/// How fast the distance falls along each axis, toward the nearer neighbour.
Vec3 descent_at(const double* here, const PaddedGrid& padded, Vec3 h) {
  Vec3 descent;
  for (int axis = 0; axis < padded.layout.dimensions; ++axis) {
    const double before = here[-padded.steps[axis]], after = here[padded.steps[axis]];
    const double low = std::min(before, after), high = std::max(before, after);
    if (low >= *here) continue;
    // The central difference is the more accurate, but not across a ridge, a wall or a jump in cost.
    const bool is_smooth = high >= *here && high - *here <= 4 * (*here - low);
    descent[axis] = (before <= after ? -1 : 1) * (is_smooth ? (high - low) / 2 : *here - low) / h[axis];
  }
  return descent;
}

/// Whether every cell that a step along `descent` can end in is nearer to a goal.
bool only_descends(const double* here, const PaddedGrid& padded, Vec3 descent) {
  const auto step = [&](int axis) {
    return descent[axis] == 0 ? 0 : padded.steps[axis] * (descent[axis] < 0 ? -1 : 1);
  };
  const ptrdiff_t x = step(0), y = step(1), z = step(2);
  return std::ranges::all_of(std::array{x + y, y + z, x + z, x + y + z},
                             [&](ptrdiff_t offset) { return offset == 0 || here[offset] < *here; });
}

Vec3 without_weakest(Vec3 descent) {
  Vec3 weakness;
  for (int axis = 0; axis < 3; ++axis) {
    weakness[axis] = descent[axis] == 0 ? -kInfinity : -std::abs(descent[axis]);
  }
  descent[largest_axis(weakness)] = 0;
  return descent;
}

}  // namespace

Grid directions_of(const PaddedGrid& padded, std::span<const double> distances) {
  const int axes = padded.layout.dimensions;
  const Vec3 h = padded.layout.cell_size();
  Grid directions(padded.layout.with_channels(axes));
  padded.for_each([&](size_t cell, ptrdiff_t at) {
    const double* here = &distances[at];
    Vec3 descent = *here < kInfinity ? descent_at(here, padded, h) : Vec3{};
    while (!only_descends(here, padded, descent)) descent = without_weakest(descent);
    const Vec3 unit = normalize(descent);
    for (int axis = 0; axis < axes; ++axis) directions.values[cell * axes + axis] = float(unit[axis]);
  });
  return directions;
}

}  // namespace fieldbake::path

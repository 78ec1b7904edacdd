#include "core/grid.h"

namespace fieldbake {
namespace {

/// The two cells around a coordinate on one axis, and the second one's share.
struct Between {
  int first, second;
  double share;
};

/// `unit` runs from 0 to 1 across the bounds.
Between between(double unit, int count, bool tiles) {
  const double shifted = unit * count + 0.5;
  const int second = static_cast<int>(shifted);
  const double share = shifted - second;
  if (second == 0) return {tiles ? count - 1 : 0, 0, share};
  if (second == count) return {count - 1, tiles ? 0 : count - 1, share};
  return {second - 1, second, share};
}

}  // namespace

GridLayout GridLayout::image(int width, int height, int channels) {
  return {.size = {width, height, 1},
          .channels = channels,
          .bounds = {{0, 0, 0}, {double(width), double(height), 1}}};
}

Vec3 GridLayout::world_from_grid(Vec3 p) const {
  if (dimensions == 3) return p;
  return plane == Plane::kXz ? Vec3{p.x, 0, p.y} : Vec3{p.x, p.y, 0};
}

Vec3 GridLayout::grid_from_world(Vec3 p) const {
  if (dimensions == 3) return p;
  return {p.x, plane == Plane::kXz ? p.z : p.y, 0.5};
}

GridLayout GridLayout::with_channels(int count) const {
  GridLayout layout = *this;
  layout.channels = count;
  layout.background = {};
  layout.is_signed_distance = layout.is_packed = false;
  return layout;
}

GridSample sample(const Grid& grid, Vec3 p) {
  const GridLayout& layout = grid.layout;
  Vec3 unit = (p - layout.bounds.min) / layout.bounds.size();
  if (layout.dimensions == 2) unit.z = 0.5;
  if (layout.tiles) unit = unit - floor(unit);
  if (!(unit.x >= 0 && unit.x <= 1 && unit.y >= 0 && unit.y <= 1 && unit.z >= 0 && unit.z <= 1)) {
    return layout.background;
  }

  const Between x = between(unit.x, layout.size[0], layout.tiles);
  const Between y = between(unit.y, layout.size[1], layout.tiles);
  const Between z = between(unit.z, layout.size[2], layout.tiles);
  GridSample result{};
  for (int c = 0; c < std::min(layout.channels, 4); ++c) {
    const auto along_x = [&](int j, int k) {
      return mix<double>(grid.at(x.first, j, k)[c], grid.at(x.second, j, k)[c], x.share);
    };
    const auto along_y = [&](int k) { return mix(along_x(y.first, k), along_x(y.second, k), y.share); };
    result[c] = z.first == z.second ? along_y(z.first) : mix(along_y(z.first), along_y(z.second), z.share);
  }
  return result;
}

}  // namespace fieldbake

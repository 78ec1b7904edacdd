#include "material/baked_color.h"

#include "core/black_body.h"

namespace fieldbake {
namespace {

/// What a ramp is looked up by.
double ramp_value(const float* cell, int channels) {
  if (channels == 1) return *cell;
  return length({cell[0], cell[1], channels > 2 ? cell[2] : 0});
}

}  // namespace

GridView GridView::of(const Grid& grid) {
  return {grid.values.data(), grid.layout.size, grid.layout.channels, grid.layout.tiles};
}

Mat3 cells_from_space(const GridLayout& layout) {
  const Vec3 rate = Vec3::all(1) / layout.cell_size();
  if (layout.dimensions == 3) return Mat3::diagonal(rate);
  return {{layout.world_from_grid({rate.x, 0, 0}), layout.world_from_grid({0, rate.y, 0}), Vec3{}}};
}

Vec3 corner_of(const GridLayout& layout) { return layout.world_from_grid(layout.bounds.min); }

BakedColors::BakedColors(const Grid& bake, const Ramp<Color>& colors) : grid(GridView::of(bake)) {
  for (const auto& [value, color] : colors) ramp.push_back({narrow_light(color), float(value)});
}

BakedColors BakedColors::black_body(const Grid& bake, double kelvin_at_0, double kelvin_at_1) {
  constexpr int kEntries = 1024;
  double low = 0, high = 1;
  for (size_t cell = 0; cell < bake.layout.cells(); ++cell) {
    const double value = ramp_value(&bake.values[cell * bake.layout.channels], bake.layout.channels);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  BakedColors colors(bake, {});
  colors.is_even = true;
  for (int i = 0; i < kEntries; ++i) {
    const double value = mix(low, high, double(i) / (kEntries - 1));
    colors.ramp.push_back(
        {narrow_light(black_body_beside(mix(kelvin_at_0, kelvin_at_1, value), kelvin_at_1)), float(value)});
  }
  return colors;
}

double BakedColors::mean_luminance() const {
  constexpr size_t kMostSamples = 4096;
  const size_t cells = size_t(grid.size[0]) * grid.size[1] * grid.size[2], stride = cells / kMostSamples | 1;
  double sum = 0, count = 0;
  for (size_t cell = 0; cell < cells; cell += stride, ++count) {
    const double value = ramp_value(grid.values + cell * grid.channels, grid.channels);
    const auto above = std::ranges::lower_bound(ramp, value, {}, &Quad::number);
    sum += ramp.empty() ? std::max(value, 0.0)
                        : luminance(widen((above == ramp.end() ? ramp.back() : *above).vector));
  }
  return sum / count;
}

}  // namespace fieldbake

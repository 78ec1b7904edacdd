#include "formats/volume/statistics.h"

namespace fieldbake {
namespace {

std::optional<double> rms_speed(const Grid& grid) {
  double sum = 0;
  size_t count = 0;
  for (size_t i = 0; i < grid.values.size(); i += grid.layout.channels) {
    const float* v = &grid.values[i];
    const double squared = square(v[0]) + square(v[1]) + (grid.layout.channels > 2 ? square(v[2]) : 0);
    if (!std::isfinite(squared)) continue;
    sum += squared;
    ++count;
  }
  if (count == 0) return {};
  return std::sqrt(sum / double(count));
}

std::optional<double> relative_divergence(const Grid& grid) {
  const GridLayout& layout = grid.layout;
  const int axes = layout.size[2] == 1 || layout.channels == 2 ? 2 : 3, margin = axes == 3 ? 1 : 0;
  const std::array<size_t, 3> steps{1, layout.index(0, 1, 0), layout.index(0, 0, 1)};
  const Vec3 per_length = Vec3::all(0.5) / layout.cell_size();
  double sums = 0, terms = 0;
  bool found = false;
  for (int k = margin; k < layout.size[2] - margin; ++k) {
    for (int j = 1; j < layout.size[1] - 1; ++j) {
      for (int i = 1; i < layout.size[0] - 1; ++i) {
        Vec3 slopes;
        for (int axis = 0; axis < axes; ++axis) {
          const float* value = grid.at(i, j, k) + axis;
          const size_t step = steps[axis] * layout.channels;
          slopes[axis] = (double(*(value + step)) - *(value - step)) * per_length[axis];
        }
        if (!std::isfinite(dot(slopes, slopes))) continue;
        sums += square(slopes.x + slopes.y + slopes.z);
        terms += dot(slopes, slopes) / axes;
        found = true;
      }
    }
  }
  if (!found) return {};
  return terms > 0 ? std::sqrt(sums / terms) : 0;
}

}  // namespace

Interval finite_extent(std::span<const float> values) {
  Interval extent = kNoExtent;
  for (const double value : values) {
    if (std::isfinite(value)) extent = merge(extent, {value, value});
  }
  return extent;
}

GridStatistics statistics_of(const Grid& grid, bool is_vectors) {
  GridStatistics statistics;
  const size_t channels = grid.layout.channels;
  std::vector<Interval> ranges(channels, kNoExtent);
  for (size_t i = 0; i < grid.values.size(); i += channels) {
    for (size_t c = 0; c < channels; ++c) {
      const double value = grid.values[i + c];
      if (std::isfinite(value)) {
        ranges[c] = merge(ranges[c], {value, value});
      } else {
        ++statistics.non_finite;
      }
    }
  }
  for (const Interval& range : ranges) {
    statistics.ranges.push_back(range.low <= range.high ? std::optional(range) : std::nullopt);
  }
  if (is_vectors) {
    statistics.rms_speed = rms_speed(grid);
    statistics.divergence = relative_divergence(grid);
  }
  return statistics;
}

}  // namespace fieldbake

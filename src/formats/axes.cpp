#include "formats/axes.h"

#include "core/parallel.h"

namespace fieldbake {
namespace {

/// Rows that are gathered side by side when x was another axis: their cells are then neighbours in memory.
constexpr size_t kBandRows = 16;

}  // namespace

Orientation Orientation::of(Axes axes, bool flip_y, int dimensions) {
  Orientation result;
  if (dimensions == 3 && axes == Axes::kBlender) result = {{0, 2, 1}, {1, -1, 1}};
  if (dimensions == 3 && axes == Axes::kUnity) result = {{0, 1, 2}, {1, 1, -1}};
  if (dimensions == 3 && axes == Axes::kUnreal) result = {{2, 0, 1}, {-1, 1, 1}, 100};
  if (flip_y) result.sign[1] *= -1;
  return result;
}

Orientation Orientation::inverse() const {
  Orientation result{.times = over, .over = times};
  for (int axis = 0; axis < 3; ++axis) {
    result.source[source[axis]] = axis;
    result.sign[source[axis]] = sign[axis];
  }
  return result;
}

Vec3 Orientation::operator()(Vec3 p) const {
  Vec3 result;
  // Adding 0 turns -0 into 0.
  for (int axis = 0; axis < 3; ++axis) result[axis] = p[source[axis]] * sign[axis] * times / over + 0.0;
  return result;
}

GridLayout Orientation::operator()(const GridLayout& layout) const {
  GridLayout result = layout;
  for (int axis = 0; axis < 3; ++axis) result.size[axis] = layout.size[source[axis]];
  result.bounds = merge(merge(Box{}, (*this)(layout.bounds.min)), (*this)(layout.bounds.max));
  return result;
}

bool holds_vectors(const GridLayout& layout) {
  return layout.channels == 3 || layout.channels == layout.dimensions;
}

OrientedGrid::OrientedGrid(const Grid& grid, const Orientation& orientation)
    : orientation_(orientation), layout_(orientation(grid.layout)), origin_(grid.values.data()) {
  const GridLayout& old = grid.layout;
  const std::array<size_t, 3> cell_steps{1, old.index(0, 1, 0), old.index(0, 0, 1)};
  for (int axis = 0; axis < 3; ++axis) {
    const auto step = ptrdiff_t(cell_steps[orientation.source[axis]] * old.channels);
    steps_[axis] = step * orientation.sign[axis];
    if (orientation.sign[axis] < 0) origin_ += step * (layout_.size[axis] - 1);
  }
}

size_t OrientedGrid::slab_rows() const {
  return kBandRows * std::max<size_t>(1, 1024 / size_t(layout_.size[0]));
}

template <int kChannels>
void OrientedGrid::move_cells(size_t begin, size_t end, int channels, float* out) const {
  const ptrdiff_t width = layout_.size[0], height = layout_.size[1], row_size = width * channels;
  const std::array<int, 3> component = kChannels == 3 ? orientation_.source : std::array{0, 1, 2};
  const auto move = [&](const float* from, float* to) {
    to[0] = from[component[0]];
    if constexpr (kChannels > 1) to[1] = from[component[1]];
    if constexpr (kChannels > 2) to[2] = from[component[2]];
    if constexpr (kChannels > 3) to[3] = from[3];
    if (kChannels < 3 && channels > 2) to[2] = 0;
    if (kChannels < 4 && channels > 3) to[3] = 1;
  };
  const bool along_x = orientation_.source[0] == 0;
  const bool copies = along_x && steps_[0] == channels && kChannels == channels && component[1] == 1;
  for (auto row = ptrdiff_t(begin); row < ptrdiff_t(end);) {
    const ptrdiff_t band =
        along_x ? 1 : std::min({ptrdiff_t(kBandRows), ptrdiff_t(end) - row, height - row % height});
    const float* from = origin_ + row % height * steps_[1] + row / height * steps_[2];
    if (copies) {
      std::copy_n(from, row_size, out);
    } else if (along_x) {
      for (ptrdiff_t i = 0; i < width; ++i) move(from + i * steps_[0], out + i * channels);
    } else {
      for (ptrdiff_t i = 0; i < width; ++i) {
        for (ptrdiff_t j = 0; j < band; ++j) {
          move(from + i * steps_[0] + j * steps_[1], out + j * row_size + i * channels);
        }
      }
    }
    row += band;
    out += band * row_size;
  }
}

void OrientedGrid::scale_components(std::span<float> values, int channels) const {
  // A whole number of cells and of SSE vectors, so that the compiler vectorises the loop.
  constexpr size_t kPeriod = 12;
  std::array<float, kPeriod> times{}, over{};
  for (size_t i = 0; i < kPeriod; ++i) {
    const size_t component = i % channels;
    times[i] = component < 3 ? float(orientation_.sign[component]) * orientation_.times : 1;
    over[i] = component < 3 ? orientation_.over : 1;
  }
  const auto each = [&](auto change) {
    size_t at = 0;
    for (; at + kPeriod <= values.size(); at += kPeriod) {
#pragma GCC unroll 12
      for (size_t i = 0; i < kPeriod; ++i) values[at + i] = change(values[at + i], i);
    }
    for (size_t i = 0; at + i < values.size(); ++i) values[at + i] = change(values[at + i], i);
  };
  each([times](float value, size_t i) { return value * times[i] + 0.0F; });
  if (orientation_.over != 1) each([over](float value, size_t i) { return value / over[i]; });
}

void OrientedGrid::read_rows(size_t begin, size_t end, int channels, float* out) const {
  switch (layout_.channels) {
    case 1: move_cells<1>(begin, end, channels, out); break;
    case 2: move_cells<2>(begin, end, channels, out); break;
    case 3: move_cells<3>(begin, end, channels, out); break;
    default: move_cells<4>(begin, end, channels, out);
  }
  if (holds_vectors(layout_) && orientation_ != Orientation{}) {
    scale_components({out, (end - begin) * layout_.size[0] * channels}, channels);
  }
}

Grid OrientedGrid::whole() const {
  Grid grid(layout_);
  parallel_for(rows(), 4 * slab_rows(), [&](size_t begin, size_t end) {
    read_rows(begin, end, layout_.channels, &grid.values[begin * layout_.size[0] * layout_.channels]);
  });
  return grid;
}

}  // namespace fieldbake

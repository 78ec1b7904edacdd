#include "formats/volume/axes.h"

#include "core/parallel.h"

namespace fieldbake {
namespace {

/// Where x was another axis, the cells of neighbouring rows are neighbours in memory. A band of rows is then
/// filled together, a few cells of each at a time.
constexpr ptrdiff_t kBandRows = 64, kBandCells = 8;

/// Adding 0 turns -0 into 0, so that still air has the same bytes in all axes.
float scaled(float value, float factor) { return value * factor + 0.0F; }

template <int kChannels>
void scale_run(const float* __restrict from, ptrdiff_t count, std::array<float, 4> factors,
               float* __restrict to) {
  // A whole number of cells and of SSE vectors, so that the compiler vectorises the loop.
  constexpr int kPeriod = 12;
  ptrdiff_t at = 0;
  for (; at + kPeriod <= count; at += kPeriod) {
#pragma GCC unroll 12
    for (int i = 0; i < kPeriod; ++i) to[at + i] = scaled(from[at + i], factors[i % kChannels]);
  }
  for (; at < count; ++at) to[at] = scaled(from[at], factors[at % kChannels]);
}

}  // namespace

Orientation Orientation::of(Axes axes, bool flip_y, int dimensions) {
  Orientation result;
  if (dimensions == 3 && axes == Axes::kBlender) result = {{0, 2, 1}, {1, -1, 1}};
  if (dimensions == 3 && axes == Axes::kUnity) result = {{0, 1, 2}, {1, 1, -1}};
  if (dimensions == 3 && axes == Axes::kUnreal) result = {{2, 0, 1}, {-1, 1, 1}, 100};
  if (flip_y) result.sign[1] *= -1;
  return result;
}

Orientation Orientation::facing(int axis, bool flip_y) {
  if (axis == 0) return {{2, 1, 0}, {-1, flip_y ? -1 : 1, 1}};
  return of(axis == 1 ? Axes::kBlender : Axes::kYUp, flip_y, 3);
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
  if (holds_vectors(layout)) {
    const Vec3 background = (*this)(Vec3{layout.background[0], layout.background[1], layout.background[2]});
    result.background = {background.x, background.y, background.z};
  }
  return result;
}

bool holds_vectors(const GridLayout& layout) {
  return !layout.is_packed && (layout.channels == 3 || layout.channels == layout.dimensions);
}

OrientedGrid::OrientedGrid(const Grid& grid, const Orientation& orientation, Progress progress)
    : orientation_(orientation),
      layout_(orientation(grid.layout)),
      progress_(progress),
      origin_(grid.values.data()) {
  const GridLayout& old = grid.layout;
  const std::array<size_t, 3> cell_steps{1, old.index(0, 1, 0), old.index(0, 0, 1)};
  for (int axis = 0; axis < 3; ++axis) {
    const auto step = ptrdiff_t(cell_steps[orientation.source[axis]] * old.channels);
    if (holds_vectors(old)) factors_[axis] = float(orientation.sign[axis]) * orientation.times;
    steps_[axis] = step * orientation.sign[axis];
    if (orientation.sign[axis] < 0) origin_ += step * (layout_.size[axis] - 1);
  }
}

size_t OrientedGrid::slab_rows() const {
  return kBandRows * std::max<size_t>(1, 256 / size_t(layout_.size[0]));
}

template <int kChannels>
void OrientedGrid::move_cells(size_t begin, size_t end, int channels, float* out) const {
  const ptrdiff_t width = layout_.size[0], height = layout_.size[1], row_size = width * channels;
  const std::array<int, 3> component =
      kChannels == 3 && holds_vectors(layout_) ? orientation_.source : std::array{0, 1, 2};
  const auto move = [component, channels, factors = factors_](const float* from, float* to) {
    to[0] = scaled(from[component[0]], factors[0]);
    if constexpr (kChannels > 1) to[1] = scaled(from[component[1]], factors[1]);
    if constexpr (kChannels > 2) to[2] = scaled(from[component[2]], factors[2]);
    if constexpr (kChannels > 3) to[3] = from[3];
    if (kChannels < 3 && channels > 2) to[2] = 0;
    if (kChannels < 4 && channels > 3) to[3] = 1;
  };
  const auto [step_x, step_y, step_z] = steps_;
  const bool along_x = orientation_.source[0] == 0;
  const bool in_order = along_x && step_x == channels && kChannels == channels && component[1] == 1;
  for (auto row = ptrdiff_t(begin); row < ptrdiff_t(end);) {
    const ptrdiff_t band = along_x ? 1 : std::min({kBandRows, ptrdiff_t(end) - row, height - row % height});
    const float* from = origin_ + row % height * step_y + row / height * step_z;
    if (in_order) {
      scale_run<kChannels>(from, row_size, factors_, out);
    } else {
      const ptrdiff_t run = along_x ? width : kBandCells;
      for (ptrdiff_t first = 0; first < width; first += run) {
        for (ptrdiff_t j = 0; j < band; ++j) {
          for (ptrdiff_t i = first; i < std::min(width, first + run); ++i) {
            move(from + i * step_x + j * step_y, out + j * row_size + i * channels);
          }
        }
      }
    }
    row += band;
    out += band * row_size;
  }
}

void OrientedGrid::read_rows(size_t begin, size_t end, int channels, float* out) const {
  progress_.advance(double(end - begin) / double(rows()));
  switch (layout_.channels) {
    case 1: move_cells<1>(begin, end, channels, out); break;
    case 2: move_cells<2>(begin, end, channels, out); break;
    case 3: move_cells<3>(begin, end, channels, out); break;
    default: move_cells<4>(begin, end, channels, out);
  }
  if (orientation_.over == 1 || !holds_vectors(layout_)) return;
  for (size_t cell = 0; cell < (end - begin) * layout_.size[0]; ++cell) {
    for (float& value : std::span(out + cell * channels, layout_.channels)) value /= orientation_.over;
  }
}

Grid OrientedGrid::whole() const {
  Grid grid(layout_);
  parallel_for(rows(), slab_rows(), [&](size_t begin, size_t end) {
    read_rows(begin, end, layout_.channels, &grid.values[begin * layout_.size[0] * layout_.channels]);
  });
  return grid;
}

}  // namespace fieldbake

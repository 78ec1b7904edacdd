// Turning a grid into an engine's coordinate system, and back.
#pragma once

#include "core/grid.h"
#include "core/progress.h"
#include "formats/options.h"

namespace fieldbake {

/// A matrix M that permutes, reverses and scales the axes. It acts on cells, components and bounds
/// together, v'(M p) = M v(p), which keeps a field free of divergence.
struct Orientation {
  std::array<int, 3> source{0, 1, 2};  ///< the old axis that each new one lies along
  std::array<int, 3> sign{1, 1, 1};
  float times = 1, over = 1;  ///< the scale as a ratio, because a float cannot hold 1 / 100

  /// A 2D grid is only ever flipped.
  static Orientation of(Axes axes, bool flip_y, int dimensions);
  /// As a volume looks from the positive side of that axis, which becomes z: with y up, or from above with
  /// -z.
  static Orientation facing(int axis, bool flip_y);
  Orientation inverse() const;
  Vec3 operator()(Vec3 p) const;
  GridLayout operator()(const GridLayout& layout) const;
  bool operator==(const Orientation&) const = default;
};

/// Whether the channels are components along the grid's axes.
bool holds_vectors(const GridLayout& layout);

/// A grid seen through an orientation. Rows are converted as they are asked for, so that writing a volume
/// does not take a second one.
class OrientedGrid {
 public:
  /// Reading every row once is the whole of `progress`.
  OrientedGrid(const Grid& grid, const Orientation& orientation, Progress progress = {});

  const GridLayout& layout() const { return layout_; }
  /// Rows along x, counted through y and then z.
  size_t rows() const { return size_t(layout_.size[1]) * layout_.size[2]; }
  /// How many rows to read at once: enough to use whole cache lines, and few enough to stay in the cache.
  size_t slab_rows() const;
  /// Stores `channels` values a cell, at least as many as the grid has: a third that it lacks is 0, and a
  /// fourth, which is alpha to an engine, is 1.
  void read_rows(size_t begin, size_t end, int channels, float* out) const;
  Grid whole() const;

 private:
  template <int kChannels>
  void move_cells(size_t begin, size_t end, int channels, float* out) const;

  Orientation orientation_;
  GridLayout layout_;
  Progress progress_;
  const float* origin_;                       ///< the new cell (0, 0, 0)
  std::array<ptrdiff_t, 3> steps_;            ///< in floats, along each new axis
  std::array<float, 4> factors_{1, 1, 1, 1};  ///< for each new channel
};

}  // namespace fieldbake

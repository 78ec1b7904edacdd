// The eikonal equation, |grad T| = cost, by the fast marching method (Sethian 1996) with second-order upwind
// differences.
#pragma once

#include "core/grid.h"
#include "core/progress.h"

namespace fieldbake::path {

/// A grid's cells in an array with a ring of closed cells round them, so that every neighbour exists.
struct Ring {
  GridLayout layout;
  std::array<ptrdiff_t, 3> steps;
  ptrdiff_t origin;  ///< the index of the cell (0, 0, 0)
  size_t size;

  explicit Ring(const GridLayout& cells);
  static double size_for(const GridLayout& cells);

  ptrdiff_t index(std::array<int, 3> cell) const {
    return origin + cell[0] + cell[1] * steps[1] + cell[2] * steps[2];
  }
  /// Calls `visit(index in the grid, index here)` for every cell, on all cores.
  template <class Visit>
  void for_each(const Visit& visit) const {
    const size_t width = layout.size[0], height = layout.size[1];
    parallel_for(layout.cells() / width, 1 + 16384 / width, {}, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const ptrdiff_t first = index({0, int(row % height), int(row / height)});
        for (size_t i = 0; i < width; ++i) visit(row * width + i, first + ptrdiff_t(i));
      }
    });
  }
};

/// While the front moves, a cell that it has yet to reach holds kUnreached, and one on it holds minus its
/// best distance so far. Walls are infinitely far from the start, so no way leads through them.
inline constexpr double kWall = kInfinity, kUnreached = -kInfinity;

/// `distances` holds 0 in goals, kWall in walls and the ring, and kUnreached elsewhere. It is left with the
/// distance to a goal, which is infinite where there is no way. `costs` is as long, or empty if all are 1.
void march(const Ring& ring, std::span<double> distances, std::span<const float> costs, Progress progress);

/// Unit vectors down the distances that `march` left, or 0. A step of up to one cell along a cell's vector,
/// from anywhere in it, ends in that cell or in one that is nearer to a goal.
Grid directions_of(const Ring& ring, std::span<const double> distances);

}  // namespace fieldbake::path

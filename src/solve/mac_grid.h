// A staggered (MAC) grid: scalars at the centres of its cells, and each component of velocity on the faces
// that it crosses. A cell's index also stands for its low faces. A ring of ghost cells surrounds the grid, so
// the faces of the high borders have indices too, and each neighbour is a fixed stride away.
#pragma once

#include "core/callables.h"
#include "core/grid.h"
#include "solve/vectors.h"

namespace fieldbake::solve {

/// An array for each axis, in cells along that axis for each unit of time. In 2D the third is empty.
using Velocity = std::array<Vector, 3>;

/// A face on the border of the grid.
struct BorderFace {
  int axis;
  int inward;  ///< 1 on the low border, and -1 on the high one
  int face, cell;
};

struct MacGrid {
  int dimensions;
  Cell size;
  Vec3 sides;  ///< of a cell, over the shortest
  bool wraps;
  Cell stride;        ///< rows are long enough that no vector of one reaches a cell of the next
  int begin, end;     ///< a run of whole vectors that holds every cell and face
  size_t array_size;  ///< whole vectors, with room for a stencil to overhang

  /// `array_size_for(layout)` must fit in an int.
  explicit MacGrid(const GridLayout& layout);
  static double array_size_for(const GridLayout& layout);

  int index(Cell cell) const { return begin + cell[0] + cell[1] * stride[1] + cell[2] * stride[2]; }
  bool contains(Cell cell) const;
  size_t rows() const { return size_t(size[1]) * size[2]; }
  Cell row_start(size_t row) const { return {0, int(row % size[1]), int(row / size[1])}; }
  /// What a difference along the axis weighs in a Laplacian.
  float weight(int axis) const { return float(1 / square(sides[axis])); }

  Vector zeros() const { return Vector(array_size, 0.0F); }
  Velocity at_rest() const;
  std::vector<BorderFace> border() const;

  /// Calls `visit(first cell)` for each row, on all cores.
  void for_each_row(FunctionRef<void(Cell)> visit) const;
  /// Calls `visit(cell, its index)`, on all cores.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    for_each_row([&](Cell cell) {
      for (int at = index(cell); cell[0] < size[0]; ++cell[0], ++at) visit(cell, at);
    });
  }
};

inline Cell moved(Cell cell, int axis, int by) {
  cell[axis] += by;
  return cell;
}

/// Velocity on the faces, from that at the centres. Borders are extrapolated, unless the grid wraps.
Velocity faces_from_centres(const MacGrid& grid, const Velocity& centres);

}  // namespace fieldbake::solve

// Where a scalar field's cells lie in memory. A ring of ghost cells surrounds the grid, so that each of a
// cell's neighbours is a fixed step away and a kernel can run through the array as one flat row.
#pragma once

#include <vector>

#include "bake/scalar/region.h"
#include "solve/vectors.h"

namespace fieldbake::scalar {

struct Neighbour {
  Cell offset;
  int step;       ///< the same, in the array
  double weight;  ///< its share of the mean
};

struct Ghost {
  int index;
  int twin;  ///< the cell on the far side of the grid, which it stands for if the border wraps
};

struct Lattice {
  int dimensions;
  Cell size;
  int row, slice;     ///< the steps along y and z
  int begin, end;     ///< a run of whole vectors that holds every cell of the grid
  size_t array_size;  ///< whole vectors too
  /// The 8 or 26, nearest first.
  std::vector<Neighbour> neighbours;

  /// `array_size_for(layout)` must fit in an int.
  explicit Lattice(const GridLayout& layout);
  static double array_size_for(const GridLayout& layout);

  int index(Cell cell) const { return begin + cell[0] + cell[1] * row + cell[2] * slice; }
  std::vector<Ghost> ghosts() const;
  /// Calls `visit(first cell)` for each row of the grid, on all cores.
  void for_each_row(FunctionRef<void(Cell)> visit) const;
};

template <class T>
void copy_to_ghosts(const std::vector<Ghost>& ghosts, T* array) {
  for (const Ghost& ghost : ghosts) array[ghost.index] = array[ghost.twin];
}

}  // namespace fieldbake::scalar

// Indices into an array that holds a grid's cells and one more at every side, so that every neighbour exists.
#pragma once

#include "core/grid.h"
#include "core/progress.h"

namespace fieldbake::path {

struct PaddedGrid {
  GridLayout layout;
  std::array<ptrdiff_t, 3> steps;
  ptrdiff_t origin;  ///< the index of the cell (0, 0, 0)
  size_t size;

  explicit PaddedGrid(const GridLayout& cells) : layout(cells) {
    const ptrdiff_t width = cells.size[0] + ptrdiff_t{2}, height = cells.size[1] + ptrdiff_t{2};
    const bool is_3d = cells.dimensions == 3;
    steps = {1, width, width * height};
    origin = 1 + steps[1] + (is_3d ? steps[2] : 0);
    size = steps[2] * (is_3d ? cells.size[2] + ptrdiff_t{2} : 1);
  }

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

}  // namespace fieldbake::path

// Which of a grid's cells a region holds.
#pragma once

#include <functional>

#include "bake/bake.h"
#include "bake/scalar/settings.h"
#include "core/callables.h"

namespace fieldbake::scalar {

/// The cells whose centres lie in a shape.
class CellSet {
 public:
  /// Animated settings are read at `time`. Throws bad_input if the region does not suit the grid.
  CellSet(const Region& region, const GridLayout& layout, double time, const BakeContext& context);
  /// The cell at `centre`, which is along the grid's own axes, and those within `radius` of that point.
  CellSet(Vec3 centre, double radius, const GridLayout& layout);

  bool contains(Cell cell) const;
  bool is_empty() const {
    return !any_of([](Cell) { return true; });
  }
  /// Whether `test` holds for one of the cells. They are tried in the grid's order.
  bool any_of(FunctionRef<bool(Cell)> test) const;
  void for_each(FunctionRef<void(Cell)> visit) const;
  /// The same, on all cores and in any order.
  void for_each_in_parallel(FunctionRef<void(Cell)> visit) const;
  /// Quick, and never less than the number of cells.
  double most_cells() const;

 private:
  void limit_to(const Box& box, const GridLayout& layout);
  bool any_in_row(size_t row, FunctionRef<bool(Cell)> test) const;
  size_t rows() const;

  Cell low_{}, high_{};               ///< a box around the cells; `high_` is past its end
  std::function<bool(Cell)> inside_;  ///< picks from that box; none takes all of it
};

/// A point along the grid's own axes. On a 2D grid, three numbers are a point in the world.
Vec3 grid_point(const Tuple& point, const GridLayout& layout);

}  // namespace fieldbake::scalar

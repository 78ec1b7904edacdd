// Spreads footprints over a grid's cells.
#pragma once

#include "core/grid.h"
#include "render/photons/photon_paths.h"

namespace fieldbake {

/// Lengths are in cells, from the grid's corner.
class Splatter {
 public:
  /// Of a half-axis.
  static constexpr double kLeastSize = 0.25;

  explicit Splatter(const GridLayout& layout) : layout_(layout), sums_(layout.cells()) {}

  /// The cells' values gain `total` among them, less what falls outside a grid that does not tile.
  void add(Vec3 centre, Ellipse ellipse, Vec3 total);
  void add_to(Grid& grid) const;

 private:
  /// Calls `visit(column, row, kernel)` for the points within the ellipse, of `points` x `points` in each
  /// cell.
  template <class Visit>
  void scan(Vec3 centre, const Ellipse& ellipse, int points, bool is_clipped, const Visit& visit) const;

  GridLayout layout_;
  std::vector<Vec3> sums_;
};

}  // namespace fieldbake

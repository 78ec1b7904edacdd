// How far each cell of a mesh's bounds is from its triangles, so that bent rays can cross its empty parts.
#pragma once

#include <cstdint>
#include <vector>

#include "core/vec.h"

namespace fieldbake {

class Mesh;

/// In the mesh's own coordinates.
class ClearanceMap {
 public:
  explicit ClearanceMap(const Mesh& mesh);

  /// No more than the distance to any triangle from the point of the bounds that is nearest to `p`.
  double clearance(Vec3 p) const;

 private:
  using Cell = std::array<int, 3>;

  Vec3 in_cells(Vec3 p) const { return (p - bounds_.min) * cells_a_metre_; }
  /// The nearest cell within the rim.
  Cell cell_at(Vec3 in_cells) const;
  size_t index(Cell cell) const;
  /// Zeroes at least those cells from `first` to `last` that the triangle touches.
  void mark(const std::array<Vec3, 3>& corners, Cell first, Cell last);
  void spread();

  Box bounds_;
  double cell_size_, cells_a_metre_;
  Cell size_{};
  /// A king's moves to the nearest cell with a triangle. A rim of one cell spares `spread` its border cases.
  std::vector<uint8_t> moves_;
};

}  // namespace fieldbake

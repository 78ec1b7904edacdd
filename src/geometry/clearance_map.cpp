#include "geometry/clearance_map.h"

#include "geometry/distances.h"
#include "geometry/mesh.h"

namespace fieldbake {
namespace {

constexpr int kCellsAlongLongest = 96;
constexpr uint8_t kFar = 254;
constexpr double kRounding = 1e-6;  // cells

Vec3 corner_of(const std::array<int, 3>& cell) { return {double(cell[0]), double(cell[1]), double(cell[2])}; }

}  // namespace

ClearanceMap::ClearanceMap(const Mesh& mesh)
    : bounds_(mesh.bounds()),
      cell_size_(largest(bounds_.size()) / kCellsAlongLongest),
      cells_a_metre_(1 / cell_size_) {
  for (int axis = 0; axis < 3; ++axis) size_[axis] = int(in_cells(bounds_.max)[axis]) + 1;
  moves_.assign(index(size_) + 1, kFar);
  for (uint32_t triangle = 0; triangle < mesh.model().triangles.size(); ++triangle) {
    std::array<Vec3, 3> corners = mesh.corners(triangle);
    for (Vec3& corner : corners) corner = in_cells(corner);
    const auto& [a, b, c] = corners;
    mark(corners, cell_at(min(min(a, b), c)), cell_at(max(max(a, b), c)));
  }
  spread();
}

inline ClearanceMap::Cell ClearanceMap::cell_at(Vec3 in_cells) const {
  const Vec3 inside = min(max(in_cells, {}), corner_of(size_) - Vec3::all(1));
  return {int(inside.x), int(inside.y), int(inside.z)};
}

size_t ClearanceMap::index(Cell cell) const {
  return (size_t(cell[2] + 1) * (size_[1] + 2) + cell[1] + 1) * (size_[0] + 2) + cell[0] + 1;
}

void ClearanceMap::mark(const std::array<Vec3, 3>& corners, Cell first, Cell last) {
  const Box block{corner_of(first), corner_of(last) + Vec3::all(1)};
  if (largest(block.size()) <= 2) {
    for (int z = first[2]; z <= last[2]; ++z) {
      for (int y = first[1]; y <= last[1]; ++y)
        moves_[index({first[0], y, z})] = moves_[index({last[0], y, z})] = 0;
    }
    return;
  }
  const Vec3 away = block.centre() - closest_on_triangle(block.centre(), corners);
  // The triangle lies behind the plane through its closest point.
  if (dot(away, away) > dot(abs(away), block.size() / 2) + kRounding) return;
  const int axis = largest_axis(block.size());
  Cell lower_last = last, upper_first = first;
  lower_last[axis] = (first[axis] + last[axis]) / 2;
  upper_first[axis] = lower_last[axis] + 1;
  mark(corners, first, lower_last);
  mark(corners, upper_first, last);
}

/// Rosenfeld and Pfaltz's two sweeps (1966); the second is the first on the reversed array.
void ClearanceMap::spread() {
  const size_t row = size_[0] + 2, slab = row * (size_[1] + 2);
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (int z = 0; z < size_[2]; ++z) {
      for (int y = 0; y < size_[1]; ++y) {
        uint8_t* const line = &moves_[index({0, y, z})];
        const int count = size_[0];
        for (const size_t back : {row, slab - row, slab, slab + row}) {
          const uint8_t* const done = line - back;
          for (int x = 0; x < count; ++x)
            line[x] = std::min<uint8_t>(line[x], std::min({done[x - 1], done[x], done[x + 1]}) + 1);
        }
        for (int x = 0; x < count; ++x) line[x] = std::min<uint8_t>(line[x], line[x - 1] + 1);
      }
    }
    std::ranges::reverse(moves_);
  }
}

double ClearanceMap::clearance(Vec3 p) const {
  const Vec3 at = in_cells(min(max(p, bounds_.min), bounds_.max));
  const Cell cell = cell_at(at);
  const double to_empty_cubes_wall =
      moves_[index(cell)] - 0.5 - largest(abs(at - corner_of(cell) - Vec3::all(0.5)));
  return std::max(0.0, to_empty_cubes_wall - kRounding) * cell_size_;
}

}  // namespace fieldbake

#include "solve/mac_grid.h"

#include "core/parallel.h"

namespace fieldbake::solve {
namespace {

/// How many cells past the last one a stencil may read along each axis.
constexpr int kOverhang = 3;

int row_length(int cells) { return std::max(int(padded(cells)), cells + 2); }

Vec3 relative_sides(const GridLayout& layout) {
  Vec3 sides = layout.cell_size();
  if (layout.dimensions == 2) sides.z = std::min(sides.x, sides.y);
  return sides / smallest(sides);
}

}  // namespace

MacGrid::MacGrid(const GridLayout& layout)
    : dimensions(layout.dimensions),
      size(layout.size),
      sides(relative_sides(layout)),
      wraps(layout.tiles),
      stride{1, row_length(size[0]), dimensions == 3 ? row_length(size[0]) * (size[1] + 2) : 0},
      begin(int(padded(stride[2] + stride[1] + kMostLanes + 1))),
      end(int(padded(index(size) + 1))),
      array_size(padded(end + kOverhang * (stride[2] + stride[1]) + 2 * kMostLanes)) {}

double MacGrid::array_size_for(const GridLayout& layout) {
  const Vec3 counts = layout.counts() + Vec3{kMostLanes, 2 + kOverhang, 2 + kOverhang};
  return counts.x * counts.y * (layout.dimensions == 3 ? counts.z : 1) + 8 * kMostLanes;
}

bool MacGrid::contains(Cell cell) const {
  const auto holds = [&](int axis) { return cell[axis] >= 0 && cell[axis] < size[axis]; };
  return holds(0) && holds(1) && holds(2);
}

Velocity MacGrid::at_rest() const { return {zeros(), zeros(), dimensions == 3 ? zeros() : Vector()}; }

std::vector<BorderFace> MacGrid::border() const {
  std::vector<BorderFace> faces;
  for (int axis = 0; axis < dimensions; ++axis) {
    Cell side = size;
    side[axis] = 1;
    for (int k = 0; k < side[2]; ++k) {
      for (int j = 0; j < side[1]; ++j) {
        for (int i = 0; i < side[0]; ++i) {
          const int low = index({i, j, k}), high = low + size[axis] * stride[axis];
          faces.push_back({axis, 1, low, low});
          faces.push_back({axis, -1, high, high - stride[axis]});
        }
      }
    }
  }
  return faces;
}

void MacGrid::for_each_row(FunctionRef<void(Cell)> visit) const {
  parallel_for(rows(), 1 + 8192 / size[0], [&](size_t first, size_t last) {
    for (size_t row = first; row < last; ++row) visit(row_start(row));
  });
}

Velocity faces_from_centres(const MacGrid& grid, const Velocity& centres) {
  Velocity faces = grid.at_rest();
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Vector& centre = centres[axis];
    grid.for_each_cell(
        [&](Cell, int at) { faces[axis][at] = (centre[at] + centre[at - grid.stride[axis]]) / 2; });
  }
  for (const auto& [axis, inward, face, cell] : grid.border()) {
    const Vector& centre = centres[axis];
    const int step = inward * grid.stride[axis], last = grid.size[axis] - 1;
    faces[axis][face] = grid.wraps
                            ? (centre[cell] + centre[cell + last * step]) / 2
                            : centre[cell] + (centre[cell] - centre[cell + std::min(last, 1) * step]) / 2;
  }
  return faces;
}

}  // namespace fieldbake::solve

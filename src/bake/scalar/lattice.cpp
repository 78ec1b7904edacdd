#include "bake/scalar/lattice.h"

#include "core/parallel.h"

namespace fieldbake::scalar {

Lattice::Lattice(const GridLayout& layout)
    : dimensions(layout.dimensions),
      size(layout.size),
      row(size[0] + 2),
      slice(dimensions == 3 ? row * (size[1] + 2) : 0),
      begin(int(padded(slice + row + 1))),
      end(int(padded(index({size[0], size[1] - 1, size[2] - 1})))),
      array_size(end + begin) {
  // Each further axis that a link crosses divides its weight by 3.
  double weight = dimensions == 3 ? 9 : 3;
  const int total = dimensions == 3 ? 98 : 16, depth = dimensions - 2;
  for (int axes = 1; axes <= dimensions; ++axes, weight /= 3) {
    for (int z = -depth; z <= depth; ++z) {
      for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
          if (x * x + y * y + z * z != axes) continue;
          neighbours.push_back({{x, y, z}, x + y * row + z * slice, weight / total});
        }
      }
    }
  }
}

double Lattice::array_size_for(const GridLayout& layout) {
  const Vec3 sides = layout.counts() + Vec3::all(2);
  return sides.x * sides.y * (layout.dimensions == 3 ? sides.z : 1) + 3 * kMostLanes;
}

std::vector<Ghost> Lattice::ghosts() const {
  const auto wrapped = [&](int at, int axis) { return at < 0 ? size[axis] - 1 : at == size[axis] ? 0 : at; };
  const int depth = dimensions - 2;
  std::vector<Ghost> all;
  for (int k = -depth; k < size[2] + depth; ++k) {
    for (int j = -1; j <= size[1]; ++j) {
      const bool row_is_inside = wrapped(j, 1) == j && wrapped(k, 2) == k;
      for (int i = -1; i <= size[0]; i += row_is_inside ? size[0] + 1 : 1) {
        all.push_back({index({i, j, k}), index({wrapped(i, 0), wrapped(j, 1), wrapped(k, 2)})});
      }
    }
  }
  return all;
}

void Lattice::for_each_row(FunctionRef<void(Cell)> visit) const {
  parallel_for(size_t(size[1]) * size[2], 1 + 16384 / size[0], [&](size_t first, size_t last) {
    for (size_t at = first; at < last; ++at) visit({0, int(at % size[1]), int(at / size[1])});
  });
}

}  // namespace fieldbake::scalar

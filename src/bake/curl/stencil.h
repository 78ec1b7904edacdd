// Central differences between the cells of a block, with only three slices in memory.
#pragma once

#include "bake/noise/block.h"

namespace fieldbake {

template <class T>
class Stencil {
 public:
  /// Writes slice `k` of a block with a margin of one, row by row.
  using Fill = FunctionRef<void(size_t k, std::span<T> slice)>;

  Stencil(const Block& block, const GridLayout& layout)
      : width_(block.size[0] + 2),
        is_3d_(layout.dimensions == 3),
        scale_(Vec3::all(0.5) / layout.cell_size()) {
    for (int i = is_3d_ ? 0 : 2; i < 3; ++i) slices_[i].resize(width_ * (block.size[1] + 2));
  }

  /// Centres on the block's slice `k`. Call it for 0, 1, 2 and so on in turn.
  void advance(int k, Fill fill) {
    if (!is_3d_) {
      fill(0, slices_[2]);
      return std::swap(slices_[1], slices_[2]);
    }
    for (int next = k == 0 ? 0 : k + 2; next <= k + 2; ++next) {
      std::rotate(slices_.begin(), slices_.begin() + 1, slices_.end());
      fill(next, slices_[2]);
    }
  }

  const T& at(int i, int j) const { return slices_[1][index(i, j)]; }

  std::array<T, 3> slopes(int i, int j) const {
    const size_t n = index(i, j);
    const std::vector<T>& here = slices_[1];
    return {(here[n + 1] - here[n - 1]) * scale_.x, (here[n + width_] - here[n - width_]) * scale_.y,
            is_3d_ ? (slices_[2][n] - slices_[0][n]) * scale_.z : T{}};
  }

 private:
  size_t index(int i, int j) const { return (j + 1) * width_ + i + 1; }

  size_t width_;
  bool is_3d_;
  Vec3 scale_;
  std::array<std::vector<T>, 3> slices_;
};

}  // namespace fieldbake

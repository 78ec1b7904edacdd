// The ways that a wave's rays went, as lines of points.
#pragma once

#include "core/buffer.h"
#include "core/wave.h"

namespace fieldbake {

struct Polylines {
  /// One point of every ray.
  struct Corner {
    Row3 offset;                        ///< from the ray's origin
    Row<float> length;                  ///< along the ray
    Row<float> log_index, index_slope;  ///< of photons: ln n here, and its rise a metre along the next leg
  };

  /// A ray runs from its origin through its first `count` corners, and then straight on to its end.
  Row<int32_t> count{};
  Buffer<Corner> corners;

  /// Out of line, since it may allocate.
  [[gnu::noinline]] void add(int ray, const std::array<float, 3>& offset, float length, float log_index,
                             float index_slope) {
    if (size_t(count[ray]) == corners.size()) corners.emplace_back() = {};
    Corner& corner = corners[count[ray]++];
    for (int axis = 0; axis < 3; ++axis) corner.offset[axis][ray] = offset[axis];
    corner.length[ray] = length;
    corner.log_index[ray] = log_index;
    corner.index_slope[ray] = index_slope;
  }
};

}  // namespace fieldbake

// A wave is the rays that pass through the renderer's stages together. It is stored by component, a row each.
#pragma once

#include <array>
#include <cstdint>

#include "core/narrow.h"

namespace fieldbake {

/// Enough rays to keep the lanes full, and few enough to stay in the cache.
inline constexpr int kWave = 256;

template <class T>
struct alignas(64) Row : std::array<T, kWave> {
  /// Rows that lay a power of two apart would all compete for the same few sets of the CPU's cache.
  std::array<char, 64> stagger;
};

struct Row3 : std::array<Row<float>, 3> {
  Vec3 at(int i) const { return {(*this)[0][i], (*this)[1][i], (*this)[2][i]}; }
};

/// Each vector is the sum of its two parts.
struct SplitRow3 {
  Row3 high, rest;

  Vec3 at(int i) const { return high.at(i) + rest.at(i); }
  void set(int i, Vec3 v) {
    const SplitPoint parts = SplitPoint::of(v);
    for (int axis = 0; axis < 3; ++axis) {
      high[axis][i] = parts.high[axis];
      rest[axis][i] = parts.rest[axis];
    }
  }
};

}  // namespace fieldbake

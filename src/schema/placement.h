// Where a thing stands: scale acts first, then rotation, then position.
#pragma once

#include "core/vec.h"

namespace fieldbake {

class Keys;

/// Lengths stay within these, in metres, so that their squares fit a float.
inline constexpr double kShortest = 1e-9, kFarthest = 1e12;

struct Placement {
  Vec3 position;
  Vec3 rotation;  ///< degrees about the world's X, then Y, then Z
  Vec3 scale{1, 1, 1};

  Mat3 orientation() const;
  /// The linear parts; `position` comes after the first and before the second.
  Mat3 world_from_local() const { return orientation() * Mat3::diagonal(scale); }
  Mat3 local_from_world() const { return Mat3::diagonal(Vec3::all(1) / scale) * transpose(orientation()); }
  /// Holds the placed box.
  Box world_bounds(const Box& local) const;

  void describe(Keys& keys);
};

}  // namespace fieldbake

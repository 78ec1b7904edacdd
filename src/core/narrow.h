// Doubles as the lane kernels take them: as one float, or as the sum of two.
#pragma once

#include "core/vec.h"

namespace fieldbake {

using Float3 = std::array<float, 3>;
using Float3x3 = std::array<Float3, 3>;  ///< by rows

/// A distance that stands for no end, and still leaves room to add to it.
inline constexpr float kEndless = 1e37F;

inline Float3 narrow(Vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }
inline Float3x3 narrow(const Mat3& m) { return {narrow(m.rows[0]), narrow(m.rows[1]), narrow(m.rows[2])}; }
inline Vec3 widen(const Float3& v) { return {v[0], v[1], v[2]}; }

/// For light, which may be brighter than a float can hold.
inline Float3 narrow_light(Vec3 v) { return narrow(min(v, Vec3::all(kEndless))); }

/// Through a volatile, because GCC 12's vectoriser takes narrowing and widening again to change nothing.
inline Vec3 rounded_to_float(Vec3 v) {
  const volatile auto x = float(v.x), y = float(v.y), z = float(v.z);
  return {x, y, z};
}

/// What `narrow` loses.
inline Float3 narrow_rest(Vec3 v) { return narrow(v - rounded_to_float(v)); }

struct FloatBox {
  Float3 low, high;
};

/// The unit of a record that each lane reads for itself.
struct Quad {
  Float3 vector{};
  float number = 0;
};

/// A point as the sum of two floats, which is as fine far from the origin as near it.
struct SplitPoint {
  Float3 high{}, rest{};

  static SplitPoint of(Vec3 v) { return {narrow(v), narrow_rest(v)}; }
};

inline Vec3 widen_split(const SplitPoint& p) { return widen(p.high) + widen(p.rest); }
inline Mat3 widen_matrix(const Float3x3& m) { return {{widen(m[0]), widen(m[1]), widen(m[2])}}; }

}  // namespace fieldbake

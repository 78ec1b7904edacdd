// Doubles as one float, or as the sum of two.
#pragma once

#include "core/vec.h"
#include "field/field_table.h"

namespace fieldbake {

inline Float3 narrow(Vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }

/// Through a volatile, because GCC 12's vectoriser takes narrowing and widening again to change nothing.
inline Vec3 rounded_to_float(Vec3 v) {
  const volatile auto x = float(v.x), y = float(v.y), z = float(v.z);
  return {x, y, z};
}

/// What `narrow` loses.
inline Float3 narrow_rest(Vec3 v) { return narrow(v - rounded_to_float(v)); }

}  // namespace fieldbake

// Frames about an axis, and the maps that spread samples over disks and cones.
#pragma once

#include "core/random.h"
#include "core/vec.h"
#include "simd/maths.h"

namespace fieldbake {

/// Right-handed axes whose third is a given unit vector (Duff et al., 2017).
struct Basis {
  Vec3 x, y, z;

  explicit Basis(Vec3 axis) : z(axis) {
    const double sign = axis.z < 0 ? -1 : 1, a = -1 / (sign + axis.z), b = axis.x * axis.y * a;
    x = {1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
    y = {b, sign + axis.y * axis.y * a, -axis.y};
  }

  Vec3 to_world(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  Vec3 to_local(Vec3 v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
};

/// Evenly over the unit disk in z = 0, with the square's middle at its centre (Shirley and Chiu, 1997).
inline Vec3 on_disk(Sample2 sample) {
  const double a = 2 * sample.u - 1, b = 2 * sample.v - 1;
  if (a == 0 && b == 0) return {};
  const bool wide = std::abs(a) > std::abs(b);
  const auto [sin, cos] = maths::sin_cos_turns((wide ? b / a : a / b) / 8);
  return wide ? Vec3{a * cos, a * sin, 0} : Vec3{b * sin, b * cos, 0};
}

/// About +z, as often as the cosine.
inline Vec3 on_hemisphere(Sample2 sample) {
  const Vec3 p = on_disk(sample);
  return {p.x, p.y, std::sqrt(std::max(1e-18, 1 - dot(p, p)))};
}

inline Vec3 reflect(Vec3 direction, Vec3 normal) { return direction - normal * (2 * dot(direction, normal)); }

}  // namespace fieldbake

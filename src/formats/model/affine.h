// The transforms that place a model's nodes.
#pragma once

#include "core/vec.h"

namespace fieldbake {

struct Affine {
  Mat3 linear;
  Vec3 offset;

  Vec3 operator()(Vec3 p) const { return linear * p + offset; }
  Affine operator*(const Affine& inner) const { return {linear * inner.linear, (*this)(inner.offset)}; }
  bool operator==(const Affine&) const = default;

  /// Holds the transformed box.
  Box operator()(const Box& box) const {
    const Mat3 reach{{abs(linear.rows[0]), abs(linear.rows[1]), abs(linear.rows[2])}};
    return Box::around((*this)(box.centre()), reach * (box.size() / 2));
  }
  /// Negative if it mirrors.
  double determinant() const { return dot(linear.rows[0], cross(linear.rows[1], linear.rows[2])); }
  /// Of any length. By cofactors, which unlike the inverse transpose exist for a flattening too.
  Vec3 normal(Vec3 n) const {
    const auto& [x, y, z] = linear.rows;
    return Mat3{{cross(y, z), cross(z, x), cross(x, y)}} * (determinant() < 0 ? -n : n);
  }
};

}  // namespace fieldbake

// What files' transforms and colour spaces need of a matrix.
#pragma once

#include "core/vec.h"

namespace fieldbake {

/// Not finite if the matrix is singular.
constexpr Mat3 inverse(const Mat3& matrix) {
  const Vec3 a = matrix.column(0), b = matrix.column(1), c = matrix.column(2);
  const double volume = dot(a, cross(b, c));
  return {{cross(b, c) / volume, cross(c, a) / volume, cross(a, b) / volume}};
}

}  // namespace fieldbake

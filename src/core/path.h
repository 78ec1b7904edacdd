// The way that a ray went, as a line of points.
#pragma once

#include <vector>

#include "core/vec.h"

namespace fieldbake {

struct PathPoint {
  Vec3 position;
  double length;  ///< along the ray, from its origin
};

using Path = std::vector<PathPoint>;

}  // namespace fieldbake

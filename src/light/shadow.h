// Whether light gets to a point.
#pragma once

#include "geometry/geometry.h"
#include "light/light.h"

namespace fieldbake {

/// The ray stops just short, so that a lamp may sit right on a surface.
inline bool is_shadowed(const Geometry& geometry, Vec3 p, const Illumination& light) {
  return geometry.occludes({p, light.direction}, light.distance * (1 - 1e-6));
}

}  // namespace fieldbake

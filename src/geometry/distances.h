// Exact signed distances to shapes centred on the origin; `half` holds their half sizes.
#pragma once

#include "geometry/solid.h"

namespace fieldbake {

Nearest nearest_on_box(Vec3 p, Vec3 half);
Nearest nearest_on_ellipsoid(Vec3 p, Vec3 half);
/// In the plane y = 0, ignoring the y of both arguments.
Nearest nearest_on_ellipse(Vec3 p, Vec3 half);
/// A flat shape, given the distance `outline` within its plane, thickened to `half_height` along y.
Nearest extrude(const Nearest& outline, double y, double half_height);

Vec3 closest_on_triangle(Vec3 p, const std::array<Vec3, 3>& corners);

}  // namespace fieldbake

#include "schema/placement.h"

#include "schema/keys.h"
#include "simd/maths.h"

namespace fieldbake {

Mat3 Placement::orientation() const {
  const auto x = maths::sin_cos_degrees(rotation.x);
  const auto y = maths::sin_cos_degrees(rotation.y);
  const auto z = maths::sin_cos_degrees(rotation.z);
  const Mat3 about_x{{{{1, 0, 0}, {0, x.cos, -x.sin}, {0, x.sin, x.cos}}}};
  const Mat3 about_y{{{{y.cos, 0, y.sin}, {0, 1, 0}, {-y.sin, 0, y.cos}}}};
  const Mat3 about_z{{{{z.cos, -z.sin, 0}, {z.sin, z.cos, 0}, {0, 0, 1}}}};
  return about_z * about_y * about_x;
}

Box Placement::world_bounds(const Box& local) const {
  const Mat3 m = world_from_local();
  const Mat3 reach{{abs(m.rows[0]), abs(m.rows[1]), abs(m.rows[2])}};
  return Box::around(position + m * local.centre(), reach * (local.size() / 2));
}

void Placement::describe(Keys& keys) {
  keys.add("position", position, "Metres.").within(-kFarthest, kFarthest);
  keys.add("rotation", rotation, "Degrees about the world's X, then Y, then Z.").within(-1e9, 1e9);
  keys.add("scale", scale, "Acts first, along the local axes.").spreads().within(-1e9, 1e9);
  keys.add_rule([this](Review& review) {
    if (smallest(abs(scale)) < kShortest) review.reject("scale", "'scale' must not be 0 along any axis");
  });
}

}  // namespace fieldbake

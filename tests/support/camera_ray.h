// One of the camera's rays, in double.
#pragma once

#include "camera/camera.h"
#include "simd/one_lane.h"

namespace fieldbake {
namespace one_lane {
#include "camera/projection.inl"
}

/// `lens` is a point of the unit disk in z = 0.
inline Ray camera_ray(const Camera& camera, PixelPoint pixel, Vec3 lens = {}) {
  const auto [offset, direction] =
      one_lane::project_ray<double>(camera.record(), pixel.x, pixel.y, lens.x, lens.y);
  const auto plain = [](const one_lane::Doubles3& v) { return Vec3{v.x.raw.raw, v.y.raw.raw, v.z.raw.raw}; };
  return {camera.record().position + plain(offset), plain(direction)};
}

}  // namespace fieldbake

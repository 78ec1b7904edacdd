// Camera rays for a vector of samples.

#include "camera/projection.inl"

struct CameraRays {
  TwoFloat3 origin, direction;
};

/// The nearest float, and what it loses.
HWY_INLINE void store_split(const Doubles3& v, int first, Spilled3& high, Spilled3& rest) {
  const auto split = [&](Doubles x, Spilled<float>& upper, Spilled<float>& lower) HWY_ATTR {
    constexpr uint64_t kHalfStep = uint64_t{1} << 28;  // of a float, among a double's bits
    const Doubles nearest = bit_cast<double>((bit_cast<uint64_t>(x) + kHalfStep) & ~(2 * kHalfStep - 1));
    store_narrowed(nearest, upper, first);
    store_narrowed(x - nearest, lower, first);
  };
  split(v.x, high.x, rest.x);
  split(v.y, high.y, rest.y);
  split(v.z, high.z, rest.z);
}

/// Through the point `within` each pixel, and the point `lens` of the unit disk.
HWY_NOINLINE inline void make_camera_rays(const CameraRecord& camera, const Floats& column, const Floats& row,
                                          const Sample2& within, const Floats3& lens, CameraRays& rays) {
  const Spilled3 across({column, within.u, lens.x}), down({row, within.v, lens.y});
  const bool shares_origin = camera.type != Projection::kOrthographic && camera.aperture == 0;
  const TwoFloat3 eye = splat(SplitPoint::of(camera.position));
  Spilled3 origin(eye.high), origin_rest(eye.rest), direction, direction_rest;
  for (int first = 0; first < Floats::kCount; first += Doubles::kCount) {
    const Doubles3 x = widened(across, first), y = widened(down, first);
    const ProjectedRays<double> some = project_ray(camera, x.x + x.y, y.x + y.y, x.z, y.z);
    if (!shares_origin)
      store_split(Doubles3{camera.position.x, camera.position.y, camera.position.z} + some.offset, first,
                  origin, origin_rest);
    store_split(some.direction, first, direction, direction_rest);
  }
  rays = {{origin.lanes(), origin_rest.lanes()}, {direction.lanes(), direction_rest.lanes()}};
}

/// The same for points that are jittered. Floats are then fine enough, unless a pixel is very narrow.
HWY_INLINE void make_jittered_rays(const CameraRecord& camera, const Floats& column, const Floats& row,
                                   const Sample2& within, const Floats3& lens, CameraRays& rays) {
  constexpr double kNarrowest = 2e-5;  // radians
  if (camera.pixel_width().slope < kNarrowest)
    return make_camera_rays(camera, column, row, within, lens, rays);
  const auto [offset, direction] = project_ray(camera, column + within.u, row + within.v, lens.x, lens.y);
  const TwoFloat3 eye = splat(SplitPoint::of(camera.position));
  rays = {camera.aperture > 0 ? eye + offset : eye, {direction, Floats3::zero()}};
}

// The ray through a point of the picture and a point of the lens, in double.

struct PreciseRays {
  Doubles3 origin, direction;
};

HWY_INLINE PreciseRays project_ray(const CameraRecord& camera, Doubles column, Doubles row, Doubles lens_x,
                                   Doubles lens_y) {
  const auto splat = [](Vec3 v) HWY_ATTR { return Doubles3{v.x, v.y, v.z}; };
  const Doubles x = column - camera.centre.x, y = camera.centre.y - row;
  Doubles3 origin = splat(camera.position), heading = splat(camera.forward), right = splat(camera.right),
           up = splat(camera.up);
  if (camera.type == Projection::kEquirect) {
    const SinCos<double> around = sin_cos_turns(x / camera.width),
                         above = sin_cos_turns(y / (2 * camera.height));
    const Doubles3 level = heading * around.cos + right * around.sin;
    right = right * around.cos - heading * around.sin;
    heading = level * above.cos + up * above.sin;
    up = cross(right, heading);
  } else {
    (camera.type == Projection::kPerspective ? heading : origin) += (right * x + up * y) * camera.pixel_size;
  }
  if (camera.aperture == 0) return {origin, normalize(heading)};
  const Doubles3 shift = (right * lens_x + up * lens_y) * camera.aperture;
  return {origin + shift, normalize(heading * camera.focus_distance - shift)};
}

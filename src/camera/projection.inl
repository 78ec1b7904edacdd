// The ray through a point of the picture and a point of the lens.

template <class T>
struct ProjectedRays {
  Lanes3<T> offset;  ///< of the origin, from the camera's position
  Lanes3<T> direction;
};

template <class T>
HWY_INLINE ProjectedRays<T> project_ray(const CameraRecord& camera, Lanes<T> column, Lanes<T> row,
                                        Lanes<T> lens_x, Lanes<T> lens_y) {
  const auto splat = [](Vec3 v) HWY_ATTR { return Lanes3<T>{T(v.x), T(v.y), T(v.z)}; };
  const Lanes<T> x = column - T(camera.centre.x), y = T(camera.centre.y) - row;
  Lanes3<T> offset = Lanes3<T>::zero(), heading = splat(camera.forward), right = splat(camera.right),
            up = splat(camera.up);
  if (camera.type == Projection::kEquirect) {
    const SinCos<T> around = sin_cos_turns(x / T(camera.width)),
                    above = sin_cos_turns(y / T(2 * camera.height));
    const Lanes3<T> level = heading * around.cos + right * around.sin;
    right = right * around.cos - heading * around.sin;
    heading = level * above.cos + up * above.sin;
    up = cross(right, heading);
  } else if (const Lanes3<T> aside = (right * x + up * y) * T(camera.pixel_size);
             camera.type == Projection::kPerspective) {
    heading += aside;
  } else {
    offset = aside;
  }
  if (camera.aperture == 0) return {offset, normalize(heading)};
  const Lanes3<T> shift = (right * lens_x + up * lens_y) * T(camera.aperture);
  return {offset + shift, normalize(heading - shift * T(1 / camera.focus_distance))};
}

#include "camera/camera.h"

#include "core/directions.h"

namespace fieldbake {

Camera::Camera(const CameraSettings& settings, const RenderSettings& render)
    : width_(render.width()), height_(render.height()) {
  type_ = settings.type;
  position_ = settings.position;
  forward_ = normalize(settings.look_at - position_);
  const Vec3 up = normalize(settings.up);
  right_ = cross(forward_, up);
  if (length(right_) < 1e-9) {
    // Looking along `up`: as though the camera had tilted there from facing -Z, or else +Y.
    const Vec3 ahead = std::abs(up.z) < 0.9 ? Vec3{0, 0, -1} : Vec3{0, 1, 0};
    right_ = cross(forward_, ahead * -dot(forward_, up));
  }
  right_ = normalize(right_);
  up_ = cross(right_, forward_);

  const auto [sin, cos] = maths::sin_cos_degrees(settings.fov / 2);
  pixel_size_ = (type_ == Projection::kOrthographic ? settings.height : 2 * sin / cos) / height_;
  aperture_ = settings.aperture;
  focus_distance_ = settings.focus_distance.value_or(length(settings.look_at - position_));

  const double pixel_angle =
      type_ == Projection::kOrthographic ? 1 : radians(wraps() ? 180 : settings.fov) / height_;
  tolerance_ = render.tolerance.value_or(std::clamp(pixel_angle / 4, 1e-6, 1e-4));
}

Ray Camera::ray(PixelPoint pixel, Sample2 lens) const {
  const double x = pixel.x - width_ / 2, y = height_ / 2 - pixel.y;
  Vec3 origin = position_, heading = forward_;
  if (type_ == Projection::kEquirect) {
    const auto around = maths::sin_cos_turns(x / width_), above = maths::sin_cos_turns(y / height_ / 2);
    heading = (forward_ * around.cos + right_ * around.sin) * above.cos + up_ * above.sin;
  } else {
    (type_ == Projection::kPerspective ? heading : origin) += (right_ * x + up_ * y) * pixel_size_;
  }
  if (aperture_ == 0) return {origin, normalize(heading)};
  const Vec3 shift = Basis(wraps() ? heading : forward_).to_world(on_disk(lens)) * aperture_;
  return {origin + shift, normalize(heading * focus_distance_ - shift)};
}

PixelPoint Camera::project(Vec3 point) const { return project_offset(point - position_); }

PixelPoint Camera::project_end(const Ray& ray, double distance) const {
  return type_ == Projection::kOrthographic ? project(ray.at(distance)) : project_offset(ray.direction);
}

PixelPoint Camera::project_offset(Vec3 offset) const {
  const double x = dot(offset, right_), y = dot(offset, up_), z = dot(offset, forward_);
  if (type_ == Projection::kEquirect) {
    return {width_ * (0.5 + maths::atan2(x, z) / (2 * kPi)),
            height_ * maths::atan2(std::sqrt(x * x + z * z), y) / kPi};
  }
  const double depth = type_ == Projection::kOrthographic ? 1 : std::max(z, 1e-4 * length(offset) + 1e-100);
  return {width_ / 2 + x / (depth * pixel_size_), height_ / 2 - y / (depth * pixel_size_)};
}

}  // namespace fieldbake

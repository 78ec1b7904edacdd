#include "camera/camera.h"

#include "simd/maths.h"

namespace fieldbake {
namespace {

/// Of a point that a perspective camera can place, as a share of its distance.
constexpr double kLeastDepth = 1e-4;

Vec3 right_of(Vec3 forward, Vec3 up) {
  const Vec3 right = cross(forward, up);
  if (length(right) >= 1e-9) return normalize(right);
  // Looking along `up`: as though the camera had tilted there from facing -Z, or else +Y.
  const Vec3 ahead = std::abs(up.z) < 0.9 ? Vec3{0, 0, -1} : Vec3{0, 1, 0};
  return normalize(cross(forward, ahead * -dot(forward, up)));
}

/// Of the picture, on the plane one metre ahead.
double view_height(const CameraSettings& settings, const RenderSettings& render) {
  if (settings.type == Projection::kOrthographic) return settings.height;
  if (settings.focal_length)
    return settings.sensor / *settings.focal_length * render.height() / render.width();
  const auto [sin, cos] = maths::sin_cos_degrees(settings.fov / 2);
  return 2 * sin / cos;
}

}  // namespace

Camera::Camera(const CameraSettings& settings, const RenderSettings& render) {
  const bool is_parallel = settings.type == Projection::kOrthographic;
  const Vec3 view = settings.look_at - settings.position, forward = normalize(view);
  const Vec3 right = right_of(forward, normalize(settings.up));
  const double width = render.width(), height = render.height(), extent = view_height(settings, render);
  record_ = {.type = settings.type,
             .position = settings.position,
             .right = right,
             .up = cross(right, forward),
             .forward = forward,
             .width = width,
             .height = height,
             .centre = {width / 2 - settings.shift[0] * width, height / 2 + settings.shift[1] * width},
             .pixel_size = extent / height,
             .aperture = settings.aperture,
             .focus_distance = settings.focus_distance.value_or(length(view))};

  const double fov = settings.focal_length ? 2 * maths::atan2(extent, 2) : radians(settings.fov);
  const double pixel_angle = is_parallel ? 1 : (wraps() ? kPi : fov) / height;
  tolerance_ = render.tolerance.value_or(std::clamp(pixel_angle / 4, 1e-6, 1e-4));
  long_ray_ = is_parallel ? float(1e4 * record_.pixel_size) : pixel_angle < 1e-4 ? 0 : kEndless;
}

PixelPoint Camera::project(Vec3 point) const { return project_offset(point - record_.position); }

PixelPoint Camera::project_end(const Ray& ray, double distance) const {
  return project_offset(offset_to_end(ray, distance));
}

Vec3 Camera::shift_between(PixelPoint from, PixelPoint to) const {
  const double across = (to.x - from.x) / record_.width;
  return {wraps() ? across - std::floor(across + 0.5) : across, (from.y - to.y) / record_.height, 0};
}

Vec3 Camera::offset_to_end(const Ray& ray, double distance) const {
  return record_.type == Projection::kOrthographic ? ray.at(distance) - record_.position : ray.direction;
}

PixelPoint Camera::project_offset(Vec3 offset) const {
  const auto& [type, position, right, up, forward, width, height, centre, pixel_size, aperture,
               focus_distance] = record_;
  const double x = dot(offset, right), y = dot(offset, up), z = dot(offset, forward);
  if (type == Projection::kEquirect) {
    return {width * (centre.x / width + maths::atan2(x, z) / (2 * kPi)),
            height * maths::atan2(std::sqrt(x * x + z * z), y) / kPi + (centre.y - height / 2)};
  }
  const double depth =
      type == Projection::kOrthographic ? 1 : std::max(z, kLeastDepth * length(offset) + 1e-100);
  return {centre.x + x / (depth * pixel_size), centre.y - y / (depth * pixel_size)};
}

bool Camera::faces_offset(Vec3 offset) const {
  const double least = record_.type == Projection::kOrthographic ? 0 : kLeastDepth * length(offset);
  return wraps() || dot(offset, record_.forward) >= least;
}

}  // namespace fieldbake

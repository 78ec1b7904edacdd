// Rays from pixels, and pixels from points.
#pragma once

#include "camera/settings.h"
#include "core/narrow.h"

namespace fieldbake {

/// A place in the picture, in pixels from its top left corner.
struct PixelPoint {
  double x, y;
};

/// In metres, which grows evenly with the distance.
struct PixelWidth {
  double at_eye, slope;

  double at(double distance) const { return at_eye + slope * distance; }
};

/// What camera/camera.inl makes rays from.
struct CameraRecord {
  Projection type;
  Vec3 position, right, up, forward;
  double width, height;
  PixelPoint centre;  ///< where `forward` points
  double pixel_size;  ///< on the plane one metre ahead
  double aperture, focus_distance;

  PixelWidth pixel_width() const {
    if (type == Projection::kOrthographic) return {pixel_size, 0};
    return {0, type == Projection::kEquirect ? kPi / height : pixel_size};
  }
};

class Camera {
 public:
  Camera(const CameraSettings& settings, const RenderSettings& render);

  const CameraRecord& record() const { return record_; }

  /// Where a point appears along straight rays. One behind a perspective camera lands far outside.
  PixelPoint project(Vec3 point) const;
  /// The same for where a ray ends up that runs on for `distance`; infinitely far, if that has a place.
  PixelPoint project_end(const Ray& ray, double distance) const;

  /// In widths to the right and heights up, the short way round.
  Vec3 shift_between(PixelPoint from, PixelPoint to) const;

  /// Whether the point lies ahead, so that it has a place in the picture's plane.
  bool faces(Vec3 point) const { return faces_offset(point - record_.position); }
  bool faces_end(const Ray& ray, double distance) const { return faces_offset(offset_to_end(ray, distance)); }

  /// Whether one ray leaves each point of the picture, and nearby points have nearby rays.
  bool has_frustum() const { return !wraps() && record_.aperture == 0; }
  /// Whether the left and right edges meet.
  bool wraps() const { return record_.type == Projection::kEquirect; }

  /// `render.tolerance`, or its default for this camera.
  double tolerance() const { return tolerance_; }
  /// The distance beyond which a pixel is under a ten-thousandth of it across, so that a float's rounding
  /// shows.
  float long_ray() const { return long_ray_; }

 private:
  Vec3 offset_to_end(const Ray& ray, double distance) const;
  PixelPoint project_offset(Vec3 offset) const;
  bool faces_offset(Vec3 offset) const;

  CameraRecord record_;
  double tolerance_;
  float long_ray_;
};

}  // namespace fieldbake

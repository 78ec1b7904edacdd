// Rays from pixels, and pixels from points.
#pragma once

#include "camera/settings.h"
#include "core/random.h"

namespace fieldbake {

/// A place in the picture, in pixels from its top left corner.
struct PixelPoint {
  double x, y;
};

class Camera {
 public:
  Camera(const CameraSettings& settings, const RenderSettings& render);

  /// The middle of `lens` is the middle of the aperture.
  Ray ray(PixelPoint pixel, Sample2 lens = {}) const;

  /// Where a point appears along straight rays. One behind a perspective camera lands far outside.
  PixelPoint project(Vec3 point) const;
  /// The same for where a ray ends up that runs on for `distance`; infinitely far, if that has a place.
  PixelPoint project_end(const Ray& ray, double distance) const;

  /// Whether one ray leaves each point of the picture, and nearby points have nearby rays.
  bool has_frustum() const { return type_ != Projection::kEquirect && aperture_ == 0; }
  /// Whether the left and right edges meet.
  bool wraps() const { return type_ == Projection::kEquirect; }

  /// `render.tolerance`, or its default for this camera.
  double tolerance() const { return tolerance_; }

 private:
  PixelPoint project_offset(Vec3 offset) const;

  Projection type_;
  Vec3 position_, right_, up_, forward_;
  double width_, height_;
  double pixel_size_;  ///< on the plane one metre ahead
  double aperture_, focus_distance_, tolerance_;
};

}  // namespace fieldbake

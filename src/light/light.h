// Suns and lamps: the lights that straight shadow rays find.
#pragma once

#include "core/bvh.h"
#include "core/random.h"
#include "light/settings.h"

namespace fieldbake {

/// What a light sends to a point, before anything gets in its way.
struct Illumination {
  Vec3 direction;   ///< toward the light
  double distance;  ///< infinite for a sun
  Vec3 irradiance;  ///< on a surface that faces it
};

class Light {
 public:
  explicit Light(const LightSettings& settings);

  bool is_sun() const { return is_sun_; }
  bool is_soft() const { return spread_ > 0; }
  /// Of a lamp.
  Vec3 position() const { return position_; }
  double radius() const { return spread_; }

  /// The middle of `sample` is the middle of the light. A lamp grows no brighter within its radius, or
  /// within `nearest`.
  Illumination illuminate(Vec3 p, Sample2 sample = {}, double nearest = 0) const;

  /// Narrows `span` to hold no less than the part of the ray that a spot light's cone does.
  Span within_beam(const Ray& ray, Span span) const;

 private:
  bool is_sun_ = false;
  Vec3 strength_;
  Vec3 position_;
  Vec3 axis_;          ///< the way that the light travels
  double spread_ = 0;  ///< a lamp's radius, or the sine of half a sun's angle
  double cos_rim_ = -2, cos_full_ = -2;
};

}  // namespace fieldbake

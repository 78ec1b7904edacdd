// The medium, and the light that reaches a point of it.
#pragma once

#include "fog/haze.h"
#include "fog/settings.h"
#include "fog/volume.h"
#include "light/shadow.h"

namespace fieldbake {

/// Light scattered toward the eye at one point, for each unit of scattering.
struct Glow {
  Vec3 radiance;
  bool is_lit = false;  ///< where this changes along a ray, there is a shadow's edge
};

class Fog {
 public:
  /// All of these must outlive it.
  Fog(const FogSettings& settings, double max_distance, const Assets& assets,
      const std::vector<Light>& lights, const Geometry& geometry);

  bool empty() const { return settings_.density == 0 && volumes_.empty(); }
  bool has_volumes() const { return !volumes_.empty(); }
  const FogSettings& settings() const { return settings_; }
  const std::vector<Volume>& volumes() const { return volumes_; }
  const std::vector<Light>& lights() const { return lights_; }
  const Geometry& geometry() const { return geometry_; }
  /// The length of a path after which there is no more fog.
  double distance() const { return distance_; }

  /// The endless fog along the ray, from its origin.
  Haze haze_along(const Ray& ray) const;
  /// How far the ray goes before the endless fog is thick enough for `haze_along` to tell.
  double clear_stretch(const Ray& ray) const {
    const double shortfall = -Haze::kSteepest - exponent_at(ray.origin), rise = -slope_along(ray.direction);
    return shortfall <= 0 ? 0 : rise > 0 ? shortfall / rise : kInfinity;
  }
  double exponent_at(Vec3 p) const { return -settings_.falloff * (p.y - settings_.base_height); }
  double slope_along(Vec3 direction) const { return settings_.falloff * direction.y; }

  /// The share of the light that the fog lets through to `p`. With `jitter`, volumes take fewer steps.
  double let_through(Vec3 p, const Illumination& light, std::optional<double> jitter) const;
  /// The two parts of that, as optical depths. `sigma` is the endless fog's extinction at `p`.
  double sun_depth(double sigma, Vec3 to_sun) const;
  double depth_in_volumes(const Ray& ray, double reach, std::optional<double> jitter) const;

  /// Henyey-Greenstein, by the cosine between the way that the eye looks and the way to the light.
  double phase(double cosine) const;
  /// From one light, at the origin of a ray that looks along `view.direction`.
  /// A lamp is no brighter than at the distance `nearest`.
  Glow glow(const Light& light, const Ray& view, std::optional<double> jitter, double nearest = 0) const;

 private:
  const FogSettings& settings_;
  const std::vector<Light>& lights_;
  const Geometry& geometry_;
  std::vector<Volume> volumes_;
  double distance_;
};

}  // namespace fieldbake

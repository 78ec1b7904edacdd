// One local cloud: a shape, or a baked grid.
#pragma once

#include "core/bvh.h"
#include "fog/settings.h"
#include "schema/assets.h"

namespace fieldbake {

class Volume {
 public:
  /// The most points that `densities` takes at once.
  static constexpr int kBatch = 64;
  using Densities = std::array<float, kBatch>;

  /// The settings and the assets must outlive this.
  Volume(const VolumeSettings& settings, const Assets& assets);

  /// The part of `within` in which the ray may meet any density.
  Span span(const Ray& ray, Span within) const;
  /// How many steps a metre along `direction` follow the density's changes; 0 if it is even.
  double step_rate(Vec3 direction) const;

  /// Extinction a metre, at `count` distances `step` apart, all within the span.
  void densities(const Ray& ray, double first, double step, int count, Densities& values) const;
  Vec3 albedo(Vec3 p) const { return min(color_at(albedo_, p), Vec3::all(1)); }
  Vec3 emission(Vec3 p) const { return color_at(emission_, p); }

 private:
  struct Tint {
    Vec3 color;
    const Grid* grid = nullptr;
    const Ramp<Color>* ramp = nullptr;
  };

  Vec3 to_local(Vec3 p) const { return local_from_world_ * (p - position_); }
  Vec3 color_at(const Tint& tint, Vec3 p) const;
  double fade_at(Vec3 local) const;

  const VolumeSettings& settings_;
  Vec3 position_;
  Mat3 local_from_world_;
  const Grid* grid_;
  bool is_sphere_;
  Box bounds_, filled_;  ///< local; the second holds all that is not empty
  Vec3 centre_;          ///< of a ball in the world that holds `filled_`
  double radius2_ = -1;  ///< negative if nothing is filled
  Tint albedo_, emission_;
  Vec3 steps_a_unit_;  ///< along each local axis
};

}  // namespace fieldbake

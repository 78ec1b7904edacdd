// The fog along a wave of rays. Most rays are straight and meet only the endless fog and the sun; those are
// resolved together on lanes, and the rest are marched.
#pragma once

#include "fog/lines.h"
#include "fog/march.h"

namespace fieldbake {

/// For one thread.
class FogResolve {
 public:
  static constexpr size_t kMostRays = HazeRays::kMost;

  explicit FogResolve(const Fog& fog);

  /// Gives each path its veil.
  void resolve(std::span<const Path> paths, std::span<const MarchPlan> plans, std::span<Veil> veils);
  double transmittance(const Path& path) { return march_.transmittance(path); }

 private:
  /// Both take the ray's place among `rays_`.
  Veil seen_from_camera(size_t i, const Path& path, const MarchPlan& plan);
  Veil seen_in_rough_surface(size_t i, const MarchPlan& plan) const;
  Veil veil_with(size_t i, Vec3 glow) const;

  const Fog& fog_;
  bool is_plain_;  ///< no volumes and no lamps
  FogMarch march_;
  HazeRays rays_{};
  std::array<Ray, kMostRays> lines_;
  std::array<size_t, kMostRays> owners_{};
};

}  // namespace fieldbake

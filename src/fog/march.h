// Single scattering along a ray's real path, straight or bent.
#pragma once

#include "fog/froxels.h"
#include "fog/profile.h"

namespace fieldbake {

/// What lies behind it shows as radiance x transmittance + inscatter.
struct Veil {
  Vec3 inscatter;
  double transmittance = 1;
};

struct MarchPlan {
  double length_before = 0;  ///< of the path, before this ray
  int steps = 1;             ///< lighting steps, for each light
  bool is_blurred = false;   ///< seen in a rough surface, so that volumes may take long steps
  /// Shifts the lighting steps and the steps through volumes. Without it they are fixed, and the edges of
  /// shadows are searched for, so that no bands show.
  std::optional<Sample2> jitter;
  double shadow_jitter = 0;  ///< with `jitter`, shifts the steps of shadow rays through volumes

  /// For a camera ray that may read the frustum grid, as far as it stays straight.
  struct Column {
    const FroxelGrid* grid = nullptr;
    PixelPoint pixel{};
    double straight = 0;
  } column;
};

/// For one thread.
class FogMarch {
 public:
  /// The lighting steps of each of a pixel's samples, which share them out. The reference takes more.
  static int steps_for(int samples, FogMethod method) {
    const int a_pixel = method == FogMethod::kMarch ? 256 : samples == 1 ? 96 : 64;
    return (a_pixel + samples - 1) / samples;
  }

  explicit FogMarch(const Fog& fog) : fog_(fog), profile_(fog) {}

  Veil march(const Path& path, const MarchPlan& plan);
  double transmittance(const Path& path);

 private:
  /// A leg as a lamp sees it. Even steps in the angle put steps where the lamp is near (Kulla and Fajardo,
  /// "Importance Sampling Techniques for Path Tracing in Participating Media", 2012).
  struct Sweep {
    double closest;  ///< the distance along the path at which the leg's line passes the lamp
    double miss;     ///< how near it passes
    double first_angle, measure_before;
    Span span;  ///< along the path
  };

  Vec3 sunlight(const MarchPlan& plan) const;
  /// Beyond the part of the profile's weight that is `served`.
  Vec3 marched_sunlight(double served, const MarchPlan& plan) const;
  Vec3 lamplight(const Light& lamp, const MarchPlan& plan);
  /// Fills `sweeps_`, and returns the integral of 1 / distance^2 from the lamp along them.
  double sweep(const Light& lamp);

  const Fog& fog_;
  Profile profile_;
  std::vector<Sweep> sweeps_;
};

}  // namespace fieldbake

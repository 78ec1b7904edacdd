// The path loop: light along camera rays and their bounces, a wave of rays at a time.
#pragma once

#include "fog/resolve.h"
#include "render/world.h"

namespace fieldbake {

/// One sample of one pixel.
struct CameraSample {
  PixelPoint pixel;
  Sampler sampler;

  Vec3 radiance, albedo, inscatter;
  double alpha = 1;
};

/// For one thread.
class PathTracer {
 public:
  /// The most rays traced together: enough to keep the lanes full, and few enough to stay in the cache.
  static constexpr size_t kWave = FogResolve::kMostRays;
  /// Dimensions of a Sampler that the camera takes.
  static constexpr uint32_t kPixelDimension = 0, kLensDimension = 1;

  explicit PathTracer(const World& world);

  /// Traces a ray for each sample. `centred` ones go through the middle of the lens.
  void look(std::span<const CameraSample> samples, bool centred);
  /// What `look` found; `gather` overwrites it.
  const Flight& flight(size_t sample) const { return flights_[sample]; }
  const Arrival& arrival(size_t sample) const { return arrivals_[sample]; }
  double transmittance(size_t sample);

  /// After `look`: follows the samples through all their bounces, and fills in their results.
  void gather(std::span<CameraSample> samples);

  /// How many rays have run out of steps.
  size_t lost_rays() const { return lost_rays_; }

 private:
  struct Walk {
    uint32_t sample = 0;
    Vec3 throughput{1, 1, 1};
    double length = 0;  ///< of the path before this ray
    int rough_bounces = 0, specular_bounces = 0;

    int depth() const { return rough_bounces + specular_bounces; }
  };

  void trace();
  /// What light at the end of the walk adds to its sample.
  Vec3 seen(Vec3 light, const Walk& walk) const;
  void pass_through_fog(std::span<CameraSample> samples);
  /// Gives the next ray, if the walk goes on.
  std::optional<Ray> meet_surface(const Arrival& arrival, Walk& walk, CameraSample& sample) const;
  Vec3 direct_light(const Bsdf& bsdf, Vec3 origin, const Walk& walk, const Sampler& sampler) const;
  std::optional<Vec3> bounce(const Bsdf& bsdf, Walk& walk, const Sampler& sampler) const;

  const World& world_;
  bool is_jittered_;
  Tracer tracer_;
  FogResolve fog_;
  std::vector<Flight> flights_;
  std::vector<Arrival> arrivals_;
  std::vector<Path> paths_;
  std::vector<Walk> walks_;
  std::vector<MarchPlan> plans_;
  std::vector<Veil> veils_;
  size_t lost_rays_ = 0;
};

}  // namespace fieldbake

// The path loop: light along camera rays and their bounces, a wave of rays at a time.
#pragma once

#include "render/world.h"

namespace fieldbake {

/// A wave of camera samples.
struct SampleRows {
  Row<int32_t> column, row;
  Row<uint32_t> sample;  ///< its number within the pixel

  Row3 radiance, albedo, inscatter;
  Row<float> alpha;

  Row3 normal;
  Row<float> deflection, transmittance, redshift;
  Row<float> smoke_opacity;  ///< these three are as in SmokeSum
  Row3 smoke_offset, smoke_way;
};

/// For one thread.
class PathTracer {
 public:
  /// For the instruction set in use.
  static std::unique_ptr<PathTracer> make(const World& world);
  virtual ~PathTracer() = default;

  /// Traces the first `count` samples' rays. `centred` ones go through the middle of their pixel and of the
  /// lens.
  virtual void look(int count, bool centred) = 0;
  /// After `look`: fills in a pass that has a row of its own, but is not light.
  virtual void inspect(int count, Pass pass) = 0;
  /// After `look`: follows the samples through all their bounces, and fills in their light.
  virtual void gather(int count) = 0;

  SampleRows samples{};
  Tracer tracer;         ///< holds what `look` found, until `gather` overwrites it
  size_t lost_rays = 0;  ///< that ran out of steps

 protected:
  explicit PathTracer(const World& world) : tracer(world.fields, world.geometry, world.trace_settings) {}
};

}  // namespace fieldbake

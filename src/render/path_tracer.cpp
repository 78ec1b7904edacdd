#include "render/path_tracer.h"

#include "core/random.h"
#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "render/kernel.inl"
#include "render/path_state.inl"
#include "render/path_step.inl"
// clang-format on

namespace {

class LanePathTracer final : public PathTracer {
 public:
  explicit LanePathTracer(const World& world) : PathTracer(world), world_(world), tools_(world) {}

  void look(int count, bool centred) override {
    const uint64_t seed = scramble(world_.settings.seed);
    const bool needs_seeds = !centred || world_.settings.samples == 1;
    for (int first = 0; first < count; first += Floats::kCount) {
      const Ints column = load(samples.column, first), row = load(samples.row, first);
      const Bits pixel_seed = needs_seeds ? hash(hash(bit_cast<uint32_t>(row) + uint32_t(seed)) +
                                                 (bit_cast<uint32_t>(column) ^ uint32_t(seed >> 32)))
                                          : 0U;
      const CameraRecord& camera = world_.camera.record();
      Sample2 within{};
      CameraRays rays;
      if (centred) {
        make_camera_rays(camera, to_floats(column), to_floats(row), within, Floats3::zero(), rays);
      } else {
        const Sampler sampler(pixel_seed, load(samples.sample, first), world_.settings.samples, 0);
        within = sampler.in_pixel();
        make_jittered_rays(camera, to_floats(column), to_floats(row), within,
                           camera.aperture > 0 ? sample_disk(sampler.square(Use::kLens)) : Floats3::zero(),
                           rays);
      }
      store(rays.origin, tracer.rays.origin, first);
      store(rays.direction, tracer.rays.direction, first);
      store(-1, tracer.rays.from_object, first);
      store(pixel_seed, seeds_, first);
      store(to_floats(column) + within.u, x_, first);
      store(to_floats(row) + within.v, y_, first);
    }
    trace(count, world_.camera.long_ray());
  }

  void inspect(int count, Pass pass) override {
    for (int first = 0; first < count; first += Floats::kCount) {
      const TracedRays traced(tracer, first, count);
      if (pass == Pass::kDeflection) store(traced.deflection(), samples.deflection, first);
      if (pass == Pass::kNormal) store(normal_at(traced), samples.normal, first);
      if (pass == Pass::kTransmittance) store(transmittance_along(traced), samples.transmittance, first);
      if (pass == Pass::kRedshift) store(redshift_at(traced), samples.redshift, first);
      if (pass == Pass::kMotion) store_smoke(traced, first);
    }
  }

  void gather(int count) override {
    for (int depth = 0; count > 0; ++depth) {
      if (depth > 0) trace(count, kEndless);
      int going = 0;
      for (int first = 0; first < count; first += Floats::kCount) advance(depth, first, count, going);
      count = going;
    }
  }

 private:
  HWY_INLINE void trace(int count, float restart_beyond) {
    tracer.trace(count, restart_beyond);
    for (int first = 0; !world_.fields.empty() && first < count; first += Floats::kCount)
      lost_rays += count_of(TracedRays(tracer, first, count).have(RayStatus::kOutOfSteps));
  }

  HWY_INLINE Floats3 normal_at(const TracedRays& traced) const {
    const Where is_hit = traced.have(RayStatus::kHit);
    if (world_.materials.has_maps()) {
      Surface surface{};
      read_surface(world_, traced.hits(), traced.position(), Floats3::zero(), is_hit, surface);
      return zero_unless(is_hit, surface.point.shading_normal);
    }
    SurfacePoints point;
    describe_surface(tracer.scene.geometry, traced.hits(), traced.position(), Floats3::zero(), is_hit, point);
    return zero_unless(is_hit, point.shading_normal);
  }

  /// It leaves their legs in the profile.
  HWY_INLINE Floats transmittance_along(const TracedRays& traced) {
    if (world_.medium.empty()) return 1.0F;
    tools_.profile.begin(Jitter::fixed(), nowhere());
    traced.follow(world_.medium.distance, tools_.profile);
    return tools_.profile.transmittance();
  }

  HWY_INLINE Floats redshift_at(const TracedRays& traced) const {
    const Where is_hit = traced.have(RayStatus::kHit);
    Surface surface{};
    describe_surface(tracer.scene.geometry, traced.hits(), traced.position(), Floats3::zero(), is_hit,
                     surface.point);
    Floats redshift;
    shift_orbiting(world_, traced.hits(), traced.sighting(), is_hit, surface, redshift);
    return redshift;
  }

  HWY_INLINE void store_smoke(const TracedRays& traced, int first) {
    SmokeSum smoke{};
    if (!world_.medium.volumes.empty()) {
      transmittance_along(traced);
      sum_smoke(world_, tools_.profile.legs(), traced.lanes(), smoke);
    }
    store(smoke.opacity, samples.smoke_opacity, first);
    store(smoke.offset, samples.smoke_offset, first);
    store(smoke.way, samples.smoke_way, first);
  }

  /// Takes a vector of paths one vertex on. Those that go on join the `going` ones at the front of the wave.
  HWY_NOINLINE void advance(int depth, int first, int count, int& going) {
    const TracedRays traced(tracer, first, count);
    PathState paths = depth > 0 ? paths_.load(first)
                                : PathState{.slot = Ints::counting(first),
                                            .seed = load(seeds_, first),
                                            .sample = load(samples.sample, first),
                                            .fog_left = world_.medium.distance};
    PathStep step(world_, tools_, traced, paths, depth);
    step.run({load(x_, first), load(y_, first)});

    if (depth == 0) {
      store(step.tally.radiance, samples.radiance, first);
      store(step.tally.inscatter, samples.inscatter, first);
      store(step.albedo, samples.albedo, first);
      store(step.alpha, samples.alpha, first);
    } else {
      const Slots slots(Spilled<int32_t>(paths.slot).data(), count - first);
      slots.store(slots.load(samples.radiance) + step.tally.radiance, samples.radiance);
      if (any(paths.is_inscatter > 0))
        slots.store(slots.load(samples.inscatter) + step.tally.inscatter, samples.inscatter);
    }
    if (none(step.goes_on)) return;
    const Packer packer(step.goes_on);
    paths_.pack(paths, packer, going);
    pack(step.next, packer, going);
    going += count_of(step.goes_on);
  }

  HWY_INLINE void pack(const Rays& rays, const Packer& packer, int first) {
    RayRows& rows = tracer.rays;
    for (int axis = 0; axis < 3; ++axis) {
      packer.store(rays.origin.high[axis], &rows.origin.high[axis][first]);
      packer.store(rays.origin.rest[axis], &rows.origin.rest[axis][first]);
      packer.store(rays.direction[axis], &rows.direction.high[axis][first]);
      store(0.0F, rows.direction.rest[axis], first);
    }
    packer.store(rays.from.object, &rows.from_object[first]);
    packer.store(rays.from.index, &rows.from_primitive[first]);
  }

  const World& world_;
  PathTools tools_;
  PathRows paths_;
  Row<uint32_t> seeds_{};
  Row<float> x_{}, y_{};  ///< where in the picture each sample is
};

}  // namespace

std::unique_ptr<PathTracer> make_path_tracer(const World& world) {
  return std::make_unique<LanePathTracer>(world);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

std::unique_ptr<PathTracer> PathTracer::make(const World& world) {
  return FIELDBAKE_DISPATCH(make_path_tracer)(world);
}

}  // namespace fieldbake
#endif

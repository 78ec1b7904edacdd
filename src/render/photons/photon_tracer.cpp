#include "render/photons/photon_tracer.h"

#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "render/kernel.inl"
#include "render/photons/photon.inl"
#include "render/photons/emission.inl"
// clang-format on

namespace {

class PhotonTracer {
 public:
  PhotonTracer(const World& world, const Lattice& lattice, const Recording& recording)
      : world_(world),
        lattice_(lattice),
        recording_(recording),
        keeps_trails_(recording.kind == Recording::kTrails),
        height_fog_dims_(world.medium.height_fog.density > 0 &&
                         (lattice.source != Lattice::kSun || world.medium.dims_sun)),
        tracer_(world.fields, world.geometry, settings()),
        wave_(kWave / Floats::kCount, Photons{}) {}

  HWY_INLINE std::vector<Waypoint> run(int first, int last) {
    // Fog sums light along the view, which hides the seam that a fade is for.
    const float fade = keeps_trails_ ? 0 : world_.casters.fade;
    while (first < last || stack_.size() > 0) {
      for (; first < last && stack_.size() < kWave; first += Floats::kCount)
        Emission(world_, lattice_, Ints::counting(first), within(first, last)).emit(fade, stack_);
      trace_wave();
    }
    return std::move(waypoints_);
  }

 private:
  bool is_dimmed() const { return height_fog_dims_ || !world_.medium.volumes.empty(); }

  TraceSettings settings() const {
    TraceSettings settings = world_.trace_settings;
    settings.are_photons = true;
    settings.polyline_stray.reset();
    if (is_dimmed()) settings.polyline_stray = 0.1 * lattice_.radius();
    if (keeps_trails_) settings.polyline_stray = lattice_.trail_stray();
    return settings;
  }

  HWY_INLINE void trace_wave() {
    const int count = stack_.pop(wave_);
    for (int first = 0; first < count; first += Floats::kCount) {
      const Photons& photons = wave_[first / Floats::kCount];
      store(photons.origin, tracer_.rays.origin, first);
      store(photons.direction, tracer_.rays.direction.high, first);
      store(photons.from.object, tracer_.rays.from_object, first);
      store(photons.from.index, tracer_.rays.from_primitive, first);
    }
    tracer_.trace(count);
    for (int first = 0; first < count; first += Floats::kCount)
      arrive(TracedRays(tracer_, first, count), wave_[first / Floats::kCount]);
  }

  HWY_NOINLINE void arrive(const TracedRays& traced, Photons& photons) {
    const Where is_hit = traced.have(RayStatus::kHit);
    const Hits hits = traced.hits();
    Surface surface{};
    read_surface(world_, hits, traced.position(), traced.approach() * hits.distance, is_hit, surface);
    if (keeps_trails_ || is_dimmed()) cross_fog(traced, zero_unless(is_hit, surface.point.normal), photons);
    if (none(is_hit)) return;
    photons.log_index += traced.log_index();

    const auto having = [&](Role role) HWY_ATTR {
      return objects_where(hits.primitive, is_hit, [&](int32_t object) {
        return (world_.geometry.table().objects[object].roles & role) != 0;
      });
    };
    const Where is_visible = having(kVisible);
    const Bsdf bsdf = traced.bsdf_at(surface, photons.wavelength, nowhere(), world_.materials);
    if (!keeps_trails_) {
      const Where counts = recording_.kind == Recording::kLandings
                               ? is_visible & bsdf.has_lobes()
                               : is_hit & is_in_plane(traced, surface.point);
      record(photons,
             {beside(traced.position(), surface.point.snap), traced.direction(), surface.point.normal,
              photons.run + traced.length(), photons.log_index},
             counts & (photons.lights > 0));
    }

    const Where goes_on = is_hit & (photons.goes_on > 0);
    const Where is_caster = lattice_.source == Lattice::kBeam
                                ? is_visible
                                : objects_where(hits.primitive, is_hit, [&](int32_t object) {
                                    return world_.casters.has_object[object];
                                  });
    const Where turns = goes_on & is_caster & bsdf.is_specular();
    const Vertex vertex(bsdf, traced.position(), surface.point, hits.primitive,
                        traced.step_back(surface.point), {});
    if (const Where passes = goes_on & !(turns | having(kCastsShadow)); any(passes)) {
      Photons next = leaving(photons, vertex.ray_through(traced.direction()), Event::kPassed);
      next.passes += 1;
      stack_.push(next, passes & (next.passes < float(kMostPasses)));
    }
    if (const Where lanes = turns & (photons.bounces < float(world_.settings.specular_bounces)); any(lanes))
      turn(traced, surface, vertex, photons, lanes);
  }

  HWY_INLINE Where is_in_plane(const TracedRays& traced, const SurfacePoints& point) const {
    const auto& [bounds, axis] = recording_.plane;
    const Floats height =
        (traced.position() - splat(SplitPoint::of(bounds.centre())))[axis] + point.snap[axis];
    return (abs(point.normal[axis]) > 0.999F) & (abs(height) <= 8 * point.gap + 1e-5F * traced.run());
  }

  static HWY_INLINE Photons leaving(const Photons& photons, const Rays& rays, Event event) {
    Photons next = photons;
    next.origin = rays.origin;
    next.direction = rays.direction;
    next.from = rays.from;
    next.history = history_after(photons.history, rays.from.object, event);
    next.run = 0.0F;
    next.lights = 1.0F;
    return next;
  }

  /// White light parts into its colours at the first glass that disperses it.
  HWY_INLINE void turn(const TracedRays& traced, const Surface& surface, const Vertex& vertex,
                       const Photons& photons, Where lanes) {
    const Where parts = lanes & !equal(surface.material.bsdf.dispersion, 0) & equal(photons.wavelength, 0);
    if (any(lanes & !parts)) branch(traced, surface, vertex, photons, lanes & !parts);
    for (int band = 0; band < Bands::kCount && any(parts); ++band) {
      const auto [red, green, blue, unused] = Bands::colors()[band];
      Photons colored = photons;
      colored.band = float(band + 1);
      colored.wavelength = Bands::kShortest + (float(band) + 0.5F) * Bands::kWidth;
      colored.power = photons.power * Colors{red, green, blue} * (1.0F / Bands::kCount);
      branch(traced, surface, vertex, colored, parts);
    }
  }

  /// Both branches are followed until they are faint, since choosing one by chance would spoil the lattice.
  HWY_NOINLINE void branch(const TracedRays& traced, const Surface& surface, const Vertex& vertex,
                           const Photons& photons, const Where& lanes) {
    const float least_share = keeps_trails_ ? 0.01F : 1e-3F;
    const Bsdf bsdf = traced.bsdf_at(surface, photons.wavelength, nowhere(), world_.materials);
    // Each point of the light meets facets of one tilt, so that neighbours stay together in frosted glass.
    const Sample2 point = Emission::light_point(lattice_, photons.cell);
    const Where is_even = equal(floor(0.5F * photons.bounces), 0.5F * photons.bounces);
    const auto [reflected, refracted, ratio] =
        bsdf.branches({select(is_even, point.u, point.v), select(is_even, point.v, point.u)});
    for (const bool is_refracted : {false, true}) {
      const Branch& way = is_refracted ? refracted : reflected;
      Photons next = leaving(photons, vertex.ray_along(way.direction, kEndless),
                             is_refracted ? Event::kRefracted : Event::kReflected);
      next.power = photons.power * way.weight;
      next.share *= largest(way.weight);
      next.bounces += 1;
      if (is_refracted) refract(next, ratio, dot(traced.approach(), surface.point.normal) > 0);
      stack_.push(next, lanes & (next.share >= least_share));
    }
  }

  /// A lamp in glass shines as one in air does. So on leaving that glass, its photons have the air's index
  /// already.
  HWY_INLINE void refract(Photons& photons, Floats ratio, Where leaves) const {
    const Where began_there =
        everywhere_if(lattice_.source != Lattice::kSun) & leaves & (photons.glasses <= 0);
    photons.log_index -= zero_unless(!began_there, log(ratio));
    photons.glasses += zero_unless(!began_there, select(leaves, -1.0F, 1.0F));
  }

  /// Dims the photons, and records their trails if those are wanted.
  HWY_NOINLINE void cross_fog(const TracedRays& traced, const Floats3& last_normal, Photons& photons) {
    const Medium& medium = world_.medium;
    const float furthest = keeps_trails_ ? trail_length() : kEndless;
    Leg last{traced.origin(), traced.first_direction(), 0.0F, 0.0F, 0.0F};
    const Where wanted = keeps_trails_ ? traced.lanes() & (photons.lights > 0) & (photons.goes_on > 0)
                                       : traced.have(RayStatus::kHit);
    traced.for_each_leg(furthest, wanted, [&](const Leg& leg, int number, Where lanes) HWY_ATTR {
      lanes = lanes & (leg.length > 0);
      last = {select(lanes, leg.origin, last.origin), select(lanes, leg.direction, last.direction),
              select(lanes, leg.start, last.start), select(lanes, leg.length, last.length), 0.0F};
      for (Floats done = 0.0F; any(lanes); lanes = lanes & (done < leg.length)) {
        const TwoFloat3 from = leg.origin + leg.direction * done;
        const HeightFogLine height_fog(medium.height_fog, from, leg.direction);
        const Floats until = keeps_trails_ ? min(done + max(piece_length(from, height_fog),
                                                            2e-3F * (leg.start + done) + 1e-4F * leg.length),
                                                 leg.length)
                                           : leg.length;
        Floats depth = height_fog_dims_ ? height_fog.depth(0.0F, until - done) : 0.0F;
        if (!medium.volumes.empty())
          add_volume_depth(medium, from, leg.direction, until - done, Jitter::fixed(), lanes, depth);
        if (keeps_trails_) {
          const Floats index = traced.log_index(number, done), rise = traced.log_index(number, until) - index;
          record(photons,
                 {from, leg.direction, Floats3::zero(), leg.start + done, photons.log_index + index,
                  exp(-depth - 2 * rise)},
                 lanes);
        }
        photons.power = select(lanes, photons.power * exp(-depth), photons.power);
        lanes = lanes & (largest(photons.power) > 0);
        done = until;
      }
    });
    if (!keeps_trails_) return;
    const Floats whole = last.start + last.length;
    record(photons,
           {last.origin + last.direction * last.length, last.direction,
            zero_unless(whole >= traced.length() * 0.999F, last_normal), whole, photons.log_index},
           wanted & (last.length > 0));
  }

  /// Beyond this, fog hides a trail from the eye.
  float trail_length() const {
    constexpr float kOpaqueDepth = 8;
    const Medium& medium = world_.medium;
    const float seen = medium.height_fog.falloff == 0 && medium.height_fog.density > 0
                           ? std::min(medium.distance, kOpaqueDepth / medium.height_fog.density)
                           : medium.distance;
    return seen + float(length(world_.camera.record().position - lattice_.centre));
  }

  /// Of a piece of a trail along which its light falls evenly enough.
  HWY_INLINE Floats piece_length(const TwoFloat3& from, const HeightFogLine& height_fog) const {
    constexpr float kMostDepth = 0.3F, kPiecesARadius = 8;
    Floats length = kEndless;
    if (height_fog_dims_)
      length = kMostDepth / max(max(height_fog.extinction(0.0F), -0.1F * height_fog.slope), 1e-30F);
    for (const Volume& volume : world_.medium.volumes) {
      length = min(length, max(HWY_NAMESPACE::length(from - splat(volume.centre)) - volume.radius,
                               volume.radius / kPiecesARadius));
    }
    return length;
  }

  /// As in Waypoint.
  struct Places {
    TwoFloat3 position;
    Floats3 direction, normal;
    Floats run, log_index, fading = 1.0F;
  };

  HWY_NOINLINE void record(const Photons& photons, const Places& places, const Where& lanes) {
    if (none(lanes)) return;
    const Spilled3 positions(places.position - splat(SplitPoint::of(lattice_.centre))),
        directions(places.direction), normals(places.normal);
    const Spilled3 powers(recording_.kind == Recording::kCrossings
                              ? photons.power
                              : photons.power * exp(-2 * places.log_index));
    const Spilled<float> fadings(places.fading), shares(photons.share), runs(places.run), bands(photons.band);
    const Spilled<int32_t> cells(photons.cell), sources(photons.from.object);
    const Spilled<uint32_t> histories(photons.history);
    for_each_lane(lanes, [&](int lane) HWY_ATTR {
      waypoints_.push_back({positions[lane], directions[lane], normals[lane], powers[lane], fadings[lane],
                            shares[lane], runs[lane], uint32_t(cells[lane]), histories[lane],
                            int32_t(bands[lane]), sources[lane]});
    });
  }

  const World& world_;
  const Lattice& lattice_;
  const Recording& recording_;
  bool keeps_trails_, height_fog_dims_;
  Tracer tracer_;
  PhotonStack stack_;
  Buffer<Photons> wave_;
  std::vector<Waypoint> waypoints_;
};

}  // namespace

std::vector<Waypoint> trace_cells(const World& world, const Lattice& lattice, const Recording& recording,
                                  int first, int last) {
  return PhotonTracer(world, lattice, recording).run(first, last);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

std::vector<Waypoint> trace_photons(const World& world, const Lattice& lattice, const Recording& recording,
                                    int first, int last) {
  return FIELDBAKE_DISPATCH(trace_cells)(world, lattice, recording, first, last);
}

}  // namespace fieldbake
#endif

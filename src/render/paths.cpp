#include "render/paths.h"

namespace fieldbake {
namespace {

enum Use : uint32_t { kDirection, kLobe, kFog, kFogShadow, kFirstLight };

/// Each use at each depth has a dimension of its own.
uint32_t dimension(int depth, uint32_t use) { return 2 + depth + (use << 12); }

/// A point from which a ray may leave a surface toward `side` without meeting it again. It also steps back
/// along the way it came, or on along it, since in a corner the normal alone may lead through the next wall.
Vec3 lift_off(const Arrival& arrival, Vec3 side) {
  const double gap = 1e-10 * (largest(abs(arrival.position)) + arrival.length) + 1e-10;
  return arrival.position + side * gap +
         arrival.approach * (dot(arrival.approach, side) < 0 ? -16 * gap : 16 * gap);
}

}  // namespace

PathTracer::PathTracer(const World& world)
    : world_(world),
      is_jittered_(world.settings.samples > 1),
      tracer_(world.fields, world.geometry, world.trace_settings()),
      fog_(world.fog) {}

void PathTracer::look(std::span<const CameraSample> samples, bool centred) {
  flights_.clear();
  for (const CameraSample& sample : samples) {
    const Sample2 lens =
        centred || world_.camera.has_frustum() ? Sample2{} : sample.sampler.square(kLensDimension);
    flights_.push_back({world_.camera.ray(sample.pixel, lens), world_.settings.max_distance});
  }
  trace();
}

void PathTracer::trace() {
  if (arrivals_.size() < flights_.size()) {
    arrivals_.resize(flights_.size());
    if (!world_.fog.empty()) paths_.resize(flights_.size());
  }
  tracer_.trace(flights_, arrivals_, paths_);
  lost_rays_ += std::ranges::count(std::span(arrivals_).first(flights_.size()), RayStatus::kOutOfSteps,
                                   &Arrival::status);
}

double PathTracer::transmittance(size_t sample) {
  return world_.fog.empty() ? 1 : fog_.transmittance(paths_[sample]);
}

Vec3 PathTracer::seen(Vec3 light, const Walk& walk) const {
  const Vec3 radiance = walk.throughput * light;
  const std::optional<double>& clamp = world_.settings.clamp;
  if (!clamp || walk.rough_bounces == 0 || largest(radiance) <= *clamp) return radiance;
  return radiance * (*clamp / largest(radiance));
}

void PathTracer::gather(std::span<CameraSample> samples) {
  walks_.resize(samples.size());
  for (uint32_t i = 0; i < samples.size(); ++i) walks_[i] = {i};
  while (true) {
    if (!world_.fog.empty()) pass_through_fog(samples);
    size_t going = 0;
    for (size_t ray = 0; ray < walks_.size(); ++ray) {
      Walk& walk = walks_[ray];
      CameraSample& sample = samples[walk.sample];
      const Arrival& arrival = arrivals_[ray];
      if (arrival.status == RayStatus::kEscaped && walk.depth() == 0 && world_.settings.transparent) {
        sample.alpha = 1 - walk.throughput.x;
      } else if (arrival.status == RayStatus::kEscaped) {
        sample.radiance += seen(world_.environment.radiance(arrival.direction), walk);
      } else if (const auto next = arrival.hit ? meet_surface(arrival, walk, sample) : std::nullopt) {
        flights_[going].ray = *next;
        walks_[going++] = walk;
      }
    }
    if (going == 0) return;
    walks_.resize(going);
    flights_.resize(going);
    trace();
  }
}

void PathTracer::pass_through_fog(std::span<CameraSample> samples) {
  const bool is_first = walks_.front().depth() == 0;
  const int steps = FogMarch::steps_for(world_.settings.samples, world_.fog.settings().method);
  plans_.resize(walks_.size());
  veils_.resize(walks_.size());
  for (size_t ray = 0; ray < walks_.size(); ++ray) {
    const Walk& walk = walks_[ray];
    const CameraSample& sample = samples[walk.sample];
    MarchPlan& plan = plans_[ray];
    plan.length_before = walk.length;
    plan.is_blurred = walk.rough_bounces > 0;
    plan.steps = plan.is_blurred ? 1 : steps;
    plan.jitter.reset();
    if (is_jittered_ || plan.is_blurred) plan.jitter = sample.sampler.lattice(dimension(walk.depth(), kFog));
    if (world_.fog.has_volumes())
      plan.shadow_jitter = sample.sampler.lattice(dimension(walk.depth(), kFogShadow)).v;
    plan.column = {is_first && world_.froxels ? &*world_.froxels : nullptr, sample.pixel,
                   arrivals_[ray].straight};
  }
  fog_.resolve(paths_, plans_, veils_);
  for (size_t ray = 0; ray < walks_.size(); ++ray) {
    Walk& walk = walks_[ray];
    if (is_first) samples[walk.sample].inscatter = veils_[ray].inscatter;
    samples[walk.sample].radiance += seen(veils_[ray].inscatter, walk);
    walk.throughput = walk.throughput * veils_[ray].transmittance;
    walk.length += arrivals_[ray].length;
  }
}

std::optional<Ray> PathTracer::meet_surface(const Arrival& arrival, Walk& walk, CameraSample& sample) const {
  const Body& body = world_.geometry.body(arrival.hit.object);
  const SurfacePoint point = body.surface(arrival.position, arrival.hit);
  const Finish finish = world_.materials.finish_at(body, arrival.hit, arrival.position, point);
  if (walk.depth() == 0) sample.albedo = finish.color;
  sample.radiance += seen(finish.emission, walk);
  if (finish.kind == Finish::kEmissive) return std::nullopt;

  // At a graze, the curve's direction and its chord's may lie on two sides of the surface.
  const bool agree = dot(arrival.direction, point.normal) * dot(arrival.approach, point.normal) > 0;
  // Smoothed normals can reflect a ray inside glass for ever, and true ones let it out.
  const bool is_trapped = finish.kind == Finish::kGlass && walk.specular_bounces >= 6;
  const Bsdf bsdf(finish, agree ? -arrival.direction : -arrival.approach, point.normal,
                  is_trapped ? point.normal : point.shading_normal);
  const Vec3 origin = lift_off(arrival, bsdf.facing());
  if (bsdf.is_rough()) sample.radiance += seen(direct_light(bsdf, origin, walk, sample.sampler), walk);

  const std::optional<Vec3> direction = bounce(bsdf, walk, sample.sampler);
  if (!direction || largest(walk.throughput) == 0) return std::nullopt;
  return Ray{dot(*direction, bsdf.facing()) > 0 ? origin : lift_off(arrival, -bsdf.facing()), *direction};
}

Vec3 PathTracer::direct_light(const Bsdf& bsdf, Vec3 origin, const Walk& walk, const Sampler& sampler) const {
  Vec3 sum;
  uint32_t use = kFirstLight;
  for (const Light& light : world_.lights) {
    const bool is_random = is_jittered_ && (light.is_soft() || world_.fog.has_volumes());
    const Sample2 sample = is_random ? sampler.square(dimension(walk.depth(), use++)) : Sample2{};
    const Illumination lit = light.illuminate(origin, sample);
    const Vec3 reflected = lit.irradiance * bsdf.reflectance(lit.direction);
    if (largest(reflected) == 0 || is_shadowed(world_.geometry, origin, lit)) continue;
    sum += world_.fog.empty()
               ? reflected
               : reflected *
                     world_.fog.let_through(origin, lit, is_random ? std::optional(sample.u) : std::nullopt);
  }
  return sum;
}

std::optional<Vec3> PathTracer::bounce(const Bsdf& bsdf, Walk& walk, const Sampler& sampler) const {
  const RenderSettings& settings = world_.settings;
  const bool may_be_rough = walk.rough_bounces < settings.bounces;
  if (!may_be_rough && !bsdf.has_mirror()) return std::nullopt;

  const double aimed = may_be_rough && bsdf.is_rough() ? world_.environment.aimed_share() : 0;
  const Sample2 sample = sampler.square(dimension(walk.depth(), kDirection));
  const double pick =
      aimed > 0 || !bsdf.has_one_lobe() ? sampler.square(dimension(walk.depth(), kLobe)).u : 0;
  const Scattering scattering = pick < aimed ? Scattering{world_.environment.aim(sample)}
                                             : bsdf.scatter(sample, (pick - aimed) / (1 - aimed));
  if (scattering.is_specular) {
    walk.throughput *= scattering.weight / (1 - aimed);
    return walk.specular_bounces++ < settings.specular_bounces ? std::optional(scattering.direction)
                                                               : std::nullopt;
  }

  const double density = mix(bsdf.density(scattering.direction),
                             aimed > 0 ? world_.environment.aim_density(scattering.direction) : 0, aimed);
  if (!may_be_rough || !(density > 0)) return std::nullopt;
  walk.throughput = min(walk.throughput * bsdf.reflectance(scattering.direction) / density, Vec3::all(1e60));
  ++walk.rough_bounces;
  return scattering.direction;
}

}  // namespace fieldbake

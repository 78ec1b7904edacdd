#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

HWY_INLINE Floats EmittedLight::straight_length(const Rays& rays, Where lanes) const {
  const auto reach = float(world_.settings.max_distance);
  return world_.fields.empty()
             ? reach
             : first_contact(world_.fields.table(), rays.origin, rays.direction, reach, lanes);
}

HWY_INLINE Floats EmittedLight::transmittance(const Rays& rays, Floats length, const Sampler& sampler,
                                              Where lanes) const {
  if (world_.medium.empty()) return 1.0F;
  return transmittance_to_light(world_.medium, {rays.origin, rays.direction, max(length, 0.0F)}, false,
                                {sampler.lattice(Use::kEmitterPick).v, nowhere()}, lanes);
}

void EmittedLight::sample_sky(const Vertex& vertex, const Sampler& sampler, const Floats& fog_left,
                              const Where& wanted, Colors& light) const {
  LightSample sky;
  Sky{world_.sky}.sample(sampler.square(Use::kSky), wanted, sky);
  const BsdfValue value = vertex.eval(sky.direction);
  Where lanes = wanted & (largest(value.f) > 0);
  Rays rays = vertex.ray_to(sky.direction, kEndless);
  rays.reach = float(world_.settings.max_distance);
  lanes = unblocked(world_, kVisible, rays, lanes & (straight_length(rays, lanes) >= rays.reach));
  const Floats share =
      power_heuristic(sky.pdf, value.pdf) * transmittance(rays, min(fog_left, rays.reach), sampler, lanes);
  light = zero_unless(lanes, value.f * sky.weight * share);
}

void EmittedLight::share_sky(const Bounce& bounce, const Where& lanes, Colors& light) const {
  Floats pdf;
  Sky{world_.sky}.find_pdf(bounce.direction, lanes, pdf);
  light = light * select(lanes, power_heuristic(bounce.pdf, pdf), 1.0F);
}

HWY_INLINE Colors EmittedLight::flame_along(const Rays& rays, Floats length, Ints flame,
                                            const Sampler& sampler, Where lanes) {
  profile_.begin({sampler.lattice(Use::kEmitterPick).v, nowhere()}, everywhere());
  profile_.add({rays.origin, rays.direction, 0.0F, length, length}, lanes);
  Colors radiance = Colors::zero();
  for (const Profile::Glow& glow : profile_.first_glows())
    radiance = select(lanes & same(flame, world_.emitters.find_flame(glow.volume)), glow.radiance, radiance);
  return radiance;
}

void EmittedLight::sample_emitter(const Vertex& vertex, const Sampler& sampler, const Floats& fog_left,
                                  const Where& wanted, Colors& light) {
  const Emitters& emitters = world_.emitters;
  light = Colors::zero();
  LightPicks picked;
  pick_light(emitters.tree(), PointReceiver{rounded(vertex.origin()), vertex.normal()},
             emitters.tree().size() > 1 ? sampler.line(Use::kEmitterPick) : 0.5F, wanted, picked);
  const EmitterView view(emitters, picked.light, vertex.origin());
  const Floats3 direction = view.sample(sampler.square(Use::kEmitter));
  const Floats pdf = picked.probability * view.pdf(direction);
  const BsdfValue value = vertex.eval(direction);
  const Where lanes = wanted & (pdf > 0) & (largest(value.f) > 0);
  if (none(lanes)) return;

  Rays rays = vertex.ray_to(direction, view.distance());
  const Floats straight = straight_length(rays, lanes);
  rays.reach = min(straight * kContactOverlap, float(world_.settings.max_distance));
  Hits hits{};
  intersect(world_.geometry.table(), kVisible, rays, lanes, hits);

  Colors radiance = Colors::zero();
  if (const Where found =
          lanes & same(emitters_hit(emitters, hits.primitive, lanes & hits.found()), picked.light);
      any(found)) {
    const Floats3 travelled = rays.direction * hits.distance;
    Surface surface{};
    read_surface(world_, hits, rays.origin + travelled, travelled, found, surface);
    if (Floats redshift; !world_.orbits.empty())
      shift_orbiting(world_, hits, {rays.origin, rays.origin + travelled, rays.direction}, found, surface,
                     redshift);
    radiance = zero_unless(
        found, surface.material.emission * transmittance(rays, min(fog_left, hits.distance), sampler, found));
  }
  if (const Where is_flame = lanes & !below(picked.light, emitters.first_flame()); any(is_flame))
    radiance +=
        flame_along(rays, min(fog_left, min(hits.distance, straight)), picked.light, sampler, is_flame);
  light = zero_unless(lanes, value.f * radiance * (power_heuristic(pdf, value.pdf) / pdf));
}

void EmittedLight::share_emitter(const Bounce& bounce, const Ints& emitter, const Where& wanted,
                                 Colors& light) const {
  const Where lanes = wanted & below(-1, emitter);
  if (none(lanes)) return;
  LightPicks picked{select_ints(lanes, emitter, 0), 0.0F};
  find_probability(world_.emitters.tree(), {rounded(bounce.origin), bounce.normal}, lanes, picked);
  const Floats pdf =
      picked.probability * EmitterView(world_.emitters, picked.light, bounce.origin).pdf(bounce.direction);
  light = light * select(lanes, power_heuristic(bounce.pdf, pdf), 1.0F);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

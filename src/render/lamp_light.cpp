#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

/// The lamps that a pixel's samples pick among them, and the most that one does.
constexpr int kPicksAPixel = 64, kMostPicks = 16;
/// Going down the tree costs about as much as lighting by this many lamps, whose rays keep together.
constexpr int kLampsAPick = 4;
/// A panel is lit by a grid of points, if nothing may be left to chance.
constexpr int kPanelSide = 8;

struct Receiver {
  const World& world;
  const Vertex& vertex;
  Jitter jitter;
  Where shared;
  Colors& sum;

  HWY_INLINE void add(const LightSample& light, bool is_sun, Floats weight, Where lanes) const {
    const BsdfValue value = vertex.eval(light.direction);
    const Colors reflected = value.f * light.weight;
    lanes = lanes & (largest(reflected) > 0);
    if (none(lanes)) return;
    if (any(shared)) weight *= select(shared, power_heuristic(light.pdf, value.pdf), 1.0F);
    const Floats share = visibility(world, vertex.ray_to(light.direction, light.distance), is_sun, jitter,
                                    vertex.is_glass(), lanes);
    sum += zero_unless(share > 0, reflected * (weight * share));
  }

  HWY_NOINLINE void add_lamps(const Lamps& lamps, const Sample2* sample, const Floats& weight,
                              const Where& lanes) const {
    add(sample ? lamps.sample(vertex.origin(), *sample) : lamps.centre(vertex.origin()), false, weight,
        lanes);
  }

  HWY_INLINE void add_without_chance(const Lamps& lamp, Where lanes) const {
    if (none(lamp.is_panel())) return add_lamps(lamp, nullptr, 1.0F, lanes);
    for (int j = 0; j < kPanelSide; ++j) {
      for (int i = 0; i < kPanelSide; ++i) {
        const Sample2 point{(float(i) + 0.5F) / kPanelSide, (float(j) + 0.5F) / kPanelSide};
        add_lamps(lamp, &point, 1.0F / (kPanelSide * kPanelSide), lanes);
      }
    }
  }
};

}  // namespace

void add_lamp_light(const World& world, const Vertex& vertex, Effort effort, const Sampler& sampler,
                    const Where& shared, const Where& lanes, Colors& light) {
  const Lights& lights = world.lights;
  const bool is_fixed = effort.is_fixed();
  const Sample2 sample = lights.has_sizes && !is_fixed ? sampler.square(Use::kLamp) : Sample2{};
  const Receiver receiver{
      world,
      vertex,
      {world.medium.volumes.empty() ? 0.5F : sampler.lattice(Use::kVolumeShadow).u, everywhere_if(is_fixed)},
      shared,
      light};
  for (const SunRecord& record : lights.suns) {
    const Sun sun{record};
    receiver.add(
        is_fixed || record.sin2 == 0 ? sun.centre(vertex.origin()) : sun.sample(vertex.origin(), sample),
        true, 1.0F, lanes);
  }

  const int count = int(lights.lamps.size()), picks = std::min(effort.share_of(kPicksAPixel), kMostPicks);
  if (is_fixed) {
    for (int i = 0; i < count; ++i) receiver.add_without_chance(Lamps(lights, i), lanes);
  } else if (count <= kLampsAPick * picks) {
    for (int i = 0; i < count; ++i) receiver.add_lamps(Lamps(lights, i), &sample, 1.0F, lanes);
  } else {
    const PointReceiver point{rounded(vertex.origin()), vertex.normal()};
    const Floats pick = sampler.line(Use::kLampPick);
    for (int i = 0; i < picks; ++i) {
      LightPicks picked;
      pick_light(lights.tree, point, (pick + float(i)) * (0.9999999F / float(picks)), lanes, picked);
      const Sample2 own = shifted(sample, i);
      receiver.add_lamps(Lamps(lights, picked.light), &own, 1 / (picked.probability * float(picks)),
                         picked.probability > 0);
    }
  }
}

void add_lamps_seen(const World& world, const Vertex& vertex, const BsdfSample& bounce, const Jitter& jitter,
                    const Where& lanes, Colors& light) {
  const Where see = vertex.is_glass() | (bounce.pdf >= kDeltaPdf);
  const auto add = [&](const LightSeen& seen, bool is_sun, Where some) HWY_ATTR {
    some = some & seen.is_seen;
    if (none(some)) return;
    const Floats share =
        visibility(world, vertex.ray_to(bounce.direction, seen.distance), is_sun, jitter, see, some);
    light += zero_unless(share > 0,
                         bounce.weight * seen.radiance * (share * power_heuristic(bounce.pdf, seen.pdf)));
  };
  for (const SunRecord& sun : world.lights.suns)
    add(Sun{sun}.look(vertex.origin(), bounce.direction), true, lanes);
  if (world.lights.lamps.empty()) return;
  visit_lights_along(world.lights.tree, rounded(vertex.origin()), bounce.direction, lanes,
                     [&](int32_t index, const Where& some) HWY_ATTR {
                       add(Lamps(world.lights, index).look(vertex.origin(), bounce.direction), false, some);
                     });
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

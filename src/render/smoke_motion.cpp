#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

HWY_INLINE Floats3 way_at(const VolumeMotion& motion, const Floats3& p) {
  const Floats3 way = motion.drift * p + Floats3::splat(motion.offset);
  if (!motion.velocity.values) return way;
  const Floats3 cell = to_cells(motion.cells, p);
  return way + motion.way_from_velocity * Floats3{read_grid(motion.velocity, cell, 0),
                                                  read_grid(motion.velocity, cell, 1),
                                                  read_grid(motion.velocity, cell, 2)};
}

}  // namespace

void sum_smoke(const World& world, std::span<const Leg> legs, const Where& lanes, SmokeSum& smoke) {
  constexpr float kFewestSteps = 16, kMostSteps = 4096;
  const bool is_parallel = world.camera.record().type == Projection::kOrthographic;
  Floats weights = 0.0F;
  Buffer<Crossing> crossings;
  for (const Leg& leg : legs) {
    crossings.clear();
    Spans<float> span{kEndless, -kEndless};
    Floats rate = 0.0F;
    for (const Volume& volume : world.medium.volumes) {
      Crossing crossing;
      if (!crossing.find(volume, leg.origin, leg.direction, leg.length, lanes)) continue;
      crossings.push_back(crossing);
      const auto [first, last] = crossing.span;
      span = {min(span.first, first), max(span.last, last)};
      rate = max(rate, zero_unless(first < last, max(crossing.steps_a_metre({1.0F, 1.0F, 1.0F, 0.5F}),
                                                     kFewestSteps / (last - first))));
    }
    const Floats length = zero_unless(span.is_filled(), span.last - span.first),
                 steps = whole_steps(min(rate * length, kMostSteps));
    for (int i = 0; any((length > 0) & (steps > float(i))); ++i) {
      const Where going = (length > 0) & (steps > float(i));
      const Floats along = zero_unless(going, span.first + (float(i) + 0.5F) * length / steps);
      Floats density = 0.0F;
      Floats3 way = Floats3::zero();
      for (const Crossing& crossing : crossings) {
        const Where inside = going & (along >= crossing.span.first) & (along <= crossing.span.last);
        const Floats own = zero_unless(inside, density_at(*crossing.volume, crossing.at(along)));
        if (none(own > 0)) continue;
        density += own;
        way += zero_unless(own > 0,
                           way_at(world.motion->volumes()[crossing.volume - world.medium.volumes.data()],
                                  crossing.at(along)) *
                               own);
      }
      const Floats lost = (1 - smoke.opacity) * opacity_of(min(density * length / steps, kDeepest));
      // What is near moves further across the picture, so the mean is taken of that.
      const Floats weight = zero_unless(density > 0, is_parallel ? lost : lost / (leg.start + along));
      smoke.opacity += zero_unless(density > 0, lost);
      smoke.offset +=
          zero_unless(density > 0, ((leg.origin - legs.front().origin) + leg.direction * along) * weight);
      smoke.way += zero_unless(density > 0, way * (weight / density));
      weights += weight;
    }
  }
  const Where is_seen = weights > 1e-30F;
  smoke = {zero_unless(is_seen, smoke.opacity), zero_unless(is_seen, smoke.offset * (1 / weights)),
           zero_unless(is_seen, smoke.way * (1 / weights))};
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

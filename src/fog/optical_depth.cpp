// How much of the light along a straight line the volumes take.
#include "core/ray_kernel.h"
#include "fog/medium.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "material/baked_color.inl"
#include "fog/medium.inl"
#include "fog/volume.inl"
// clang-format on

namespace {

HWY_INLINE Floats depth_of(const Crossing& crossing, const Jitter& jitter, Floats reach) {
  constexpr float kOpaque = 20;
  const Volume& volume = *crossing.volume;
  const auto [first, last] = crossing.span;
  const Where lanes = crossing.span.is_filled();
  const Floats length = zero_unless(lanes, last - first);
  if (volume.steps_a_unit == Float3{}) return volume.density * length;

  // Shadows of smoke are soft, so a jittered ray may stride over its detail. What it misjudges would brighten
  // the mean, by way of the exponential, so its steps stay thin.
  const Stepping stepping{select(jitter.is_fixed, 1.0F, 0.25F), select(jitter.is_fixed, 1.0F, 2.0F), 0.3F,
                          select(jitter.is_fixed, 0.5F, jitter.shift)};
  const Floats steps = whole_steps(length * crossing.steps_a_metre(stepping)), step = length / steps;
  const Floats start = zero_unless(lanes, first) + stepping.jitter * step;

  // Shifting the steps leaves out a little at one end and adds it at the other. Putting that back changes
  // nothing on average, but it takes out most of the noise, which the exponential would turn into brightness.
  Floats sum = 0.0F;
  const auto correct = [&](Floats at, Where is_inside, Floats share) HWY_ATTR {
    const Where needed = lanes & (is_inside | everywhere_if(volume.has_hard_edge)) & !jitter.is_fixed;
    if (any(needed)) sum += zero_unless(needed, share * density_at(volume, crossing.at(at)));
  };
  correct(first, first <= 0, stepping.jitter - 0.5F);
  correct(last, last >= reach, 0.5F - stepping.jitter);

  Floats done = 0.0F;
  for (Where going = lanes; any(going); going = going & (done < steps) & (sum * step < kOpaque)) {
    const Floats3 p = crossing.at(start + done * step);
    const Floats density = density_at(volume, p);
    sum += zero_unless(going, density);
    done += 1;
    if (const Where is_empty = going & (density <= 0); any(is_empty))
      done += zero_unless(is_empty, floor(min(crossing.clear_after(p) / step, 1e6F)));
  }
  return max(sum * step, 0.0F);
}

}  // namespace

void add_volume_depth(const Medium& medium, const TwoFloat3& origin, const Floats3& direction,
                      const Floats& reach, const Jitter& jitter, const Where& lanes, Floats& depth) {
  for (const Volume& volume : medium.volumes) {
    if (Crossing crossing; crossing.find(volume, origin, direction, reach, lanes))
      depth = min(depth + depth_of(crossing, jitter, reach), kDeepest);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

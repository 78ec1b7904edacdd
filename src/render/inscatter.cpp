#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
#include "render/kernel.inl"

namespace {

/// The steps that a pixel's samples share out: for each sun, and for all lamps together.
constexpr int kSunSteps = 64, kFixedSunSteps = 96, kReferenceSunSteps = 256, kLampSteps = 256;
/// So few lamps are never picked among.
constexpr int kFewLamps = 3;

}  // namespace

HWY_INLINE Inscatter::Glow Inscatter::glow(const LightSample& light, bool is_sun, const Spots& spots,
                                           int step, Where lanes) const {
  const Rays rays{spots.position, light.direction, light.distance};
  lanes = lit_in_fog(world_, rays, effort_.is_blurred, lanes & (largest(light.weight) > 0));
  if (none(lanes)) return {Colors::zero(), lanes};
  const Jitter jitter{shifted(shadow_shift_, step, std::numbers::sqrt2), everywhere_if(effort_.is_fixed())};
  const Floats share = Phase{world_.medium.anisotropy}.eval(spots.view, light.direction) *
                       transmittance_to_light(world_.medium, rays, is_sun, jitter, lanes);
  return {zero_unless(lanes, light.weight * spots.tint * share), lanes};
}

/// The mean of `glow_at(x, step, lanes)` for x from 0 to 1. Between fixed steps, the edges of shadows are
/// searched for, so that no bands show.
template <class Integrand>
HWY_INLINE Colors Inscatter::mean_glow(Floats steps, int turn, Where lanes, const Integrand& glow_at) const {
  const Floats width = 1 / steps, shift = effort_.is_fixed() ? 0.5F : shifted(shift_, turn);
  Colors sum = Colors::zero();
  Glow before{sum, nowhere()};
  for (int i = 0; any(lanes); lanes = lanes & (steps > float(++i))) {
    const Floats x = (shift + float(i)) * width;
    Glow here;
    glow_at(x, turn + i, lanes, here);
    sum += here.radiance;
    if (const Where has_edge = lanes & (here.is_lit ^ before.is_lit);
        effort_.is_fixed() && i > 0 && any(has_edge)) {
      const Floats edge = find_shadow_edge([&](Floats t) HWY_ATTR {
        Glow between;
        glow_at(x + (t - 1) * width, 0, has_edge, between);
        return between.is_lit ^ here.is_lit;
      });
      sum += zero_unless(has_edge, (before.radiance - here.radiance) * (edge - 0.5F));
    }
    before = here;
  }
  return sum * width;
}

/// Steps are even in the profile's weight, so that unshadowed sunlight is exact with any number of them.
HWY_INLINE Colors Inscatter::sunlight(Floats served, Where lanes) const {
  const Floats rest = profile_.weight() - served;
  lanes = lanes & (rest > 1e-6F * served);
  Colors sum = Colors::zero();
  if (none(lanes)) return sum;
  // Steps are as fine as on a whole march; fixed ones need a few more to find a shadow's edge between them.
  const Floats steps =
      min(whole_steps(float(steps_) * rest / profile_.weight()) + (effort_.is_fixed() ? 3.0F : 0.0F),
          float(steps_));
  for (const SunRecord& record : world_.lights.suns) {
    sum +=
        mean_glow(steps, 0, lanes, [&](const Floats& x, int step, const Where& some, Glow& result) HWY_ATTR {
          Spots spots;
          profile_.find_by_weight(served + x * rest, some, spots);
          result = glow(Sun{record}.centre(spots.position), true, spots, step, some);
        });
  }
  return zero_unless(lanes, sum * rest);
}

HWY_INLINE Floats Inscatter::sweep(const Lamps& lamps, Where lanes) {
  sweeps_.clear();
  Floats measure = 0.0F;
  const Spans<float> extent = profile_.extent();
  for (const Leg& leg : profile_.legs()) {
    const Floats3 from_lamp = leg.origin - lamps.position();
    const Spans<float> fogged{max(extent.first - leg.start, 0.0F), min(extent.last - leg.start, leg.length)};
    const Spans<float> span = lamps.within_beam(from_lamp, leg.direction, fogged);
    const Where is_lit = lanes & (fogged.first < fogged.last) & (span.first < span.last);
    if (none(is_lit)) continue;
    const Floats closest = -dot(from_lamp, leg.direction);
    // A ray right through a lamp of no size would be infinitely bright, so a lamp is never nearer than this.
    const Floats least = max(0.5F * lamps.radius(), 1e-6F * abs(closest) + 1e-9F);
    const Floats miss = max(length(from_lamp + leg.direction * closest), least);
    sweeps_.push_back({{select(is_lit, leg.start + span.first, kEndless), leg.start + span.last},
                       leg.start + closest,
                       miss,
                       select(is_lit, measure, kEndless)});
    // The angle between the two ends keeps its digits, even where both are nearly a right angle.
    const Floats angle =
        atan2(miss * (span.last - span.first), miss * miss + (span.first - closest) * (span.last - closest));
    measure += zero_unless(is_lit, angle / miss);
  }
  return measure;
}

/// The last one in each lane that `holds`.
template <class Holds>
HWY_INLINE Inscatter::Sweep Inscatter::find_sweep(const Holds& holds) const {
  Sweep found = sweeps_.front();
  for (size_t i = 1; i < sweeps_.size(); ++i) {
    const Sweep& other = sweeps_[i];
    const Where own = holds(other);
    found = {{select(own, other.span.first, found.span.first), select(own, other.span.last, found.span.last)},
             select(own, other.closest, found.closest),
             select(own, other.miss, found.miss),
             select(own, other.measure_before, found.measure_before)};
  }
  return found;
}

void Inscatter::add_lamp(const Lamps& lamps, int steps, int turn, const Floats& weight, const Where& wanted,
                         Colors& light) {
  const Floats measure = sweep(lamps, wanted);
  const Where lanes = wanted & (measure > 0);
  if (none(lanes)) return;

  // Steps even in angle may miss a small, thick cloud. Where there is one, half of the steps are even in
  // weight, and the balance heuristic joins the two halves.
  const Where is_split = lanes & profile_.has_volumes();
  const Floats own_steps = select(is_split, float((steps + 1) >> 1), float(steps));
  for (const bool is_by_angle : {true, false}) {
    if (!is_by_angle && none(is_split)) return;
    const auto glow_at = [&](const Floats& x, int step, const Where& some, Glow& result) HWY_ATTR {
      Spots spots;
      Sweep sweep;
      if (is_by_angle) {
        sweep = find_sweep([&](const Sweep& other) HWY_ATTR { return other.measure_before <= x * measure; });
        const auto [sin, cos] =
            sin_cos_turns((x * measure - sweep.measure_before) * sweep.miss * (0.5F / kPiF));
        const Floats start = sweep.span.first - sweep.closest;
        const Floats into =
            (square(sweep.miss) + square(start)) * sin / max(sweep.miss * cos - start * sin, 1e-37F);
        profile_.find_by_distance(clamp(sweep.span.first + into, sweep.span.first, sweep.span.last), some,
                                  spots);
      } else {
        profile_.find_by_weight(x * profile_.weight(), some, spots);
        sweep = find_sweep([&](const Sweep& other) HWY_ATTR { return other.span.first <= spots.distance; });
      }
      const Where is_swept = some & (spots.scattering > 0) & (spots.distance >= sweep.span.first) &
                             (spots.distance <= sweep.span.last);
      const Floats pdfs = 1 / (measure * (square(sweep.miss) + square(spots.distance - sweep.closest))) +
                          zero_unless(is_split, spots.scattering / profile_.weight());
      result = glow(lamps.centre(spots.position, sweep.miss), false, spots, step, is_swept);
      result.radiance = zero_unless(result.is_lit, result.radiance * (spots.scattering / pdfs));
    };
    const Where some = is_by_angle ? lanes : is_split;
    light += zero_unless(some, mean_glow(own_steps, turn, some, glow_at) * weight);
  }
}

HWY_INLINE Colors Inscatter::lamplight(const Sampler& sampler, Where lanes) {
  const Lights& lights = world_.lights;
  const int count = int(lights.lamps.size()), budget = effort_.share_of(kLampSteps);
  const Sample2 on_panel =
      lights.has_panels && !effort_.is_fixed() ? sampler.square(Use::kFogLamp) : Sample2{};
  Colors sum = Colors::zero();
  const auto add = [&](Ints index, int steps, int turn, Floats weight, Where some) HWY_ATTR {
    Lamps lamps(lights, index);
    lamps.shrink_panels(effort_.is_fixed() ? on_panel : shifted(on_panel, turn));
    add_lamp(lamps, steps, turn, weight, some, sum);
  };

  if (effort_.is_fixed() || count <= std::max(budget, kFewLamps)) {
    // A lamp's glow is smoother than sun shafts are, so jittered samples spend fewer steps on it.
    const int most = (steps_ + 2) / 3;
    const int steps = effort_.is_fixed()                       ? steps_
                      : world_.fog.method == FogMethod::kMarch ? most
                                                               : std::clamp(budget / count, 1, most);
    for (int i = 0; i < count; ++i) add(i, steps, i, 1.0F, lanes);
    return sum;
  }

  const Leg& first = profile_.legs().front();
  Spots middle;
  profile_.find_by_weight(0.5F * profile_.weight(), lanes, middle);
  const SegmentReceiver receiver{rounded(first.origin), first.direction, profile_.extent().last,
                                 middle.distance};
  const int picks = (budget + 1) / 2;
  const Floats pick = sampler.line(Use::kLampPick);
  for (int i = 0; i < picks; ++i) {
    LightPicks picked;
    pick_light(lights.tree, receiver, (pick + float(i)) * (0.9999999F / float(picks)), lanes, picked);
    add(picked.light, 1, i, 1 / (picked.probability * float(picks)), picked.probability > 0);
  }
  return sum;
}

void Inscatter::gather(Effort effort, const Sampler& sampler, const Floats& served, const Where& lanes,
                       Colors& light) {
  effort_ = effort;
  steps_ = effort.share_of(world_.fog.method == FogMethod::kMarch ? kReferenceSunSteps
                           : effort.samples == 1                  ? kFixedSunSteps
                                                                  : kSunSteps);
  // In height fog alone a second step is cheap beside the bounce that it lights, and takes out much of its
  // noise.
  if (effort.is_blurred && world_.medium.volumes.empty() && world_.fog.bounces == 0) steps_ = 2;
  shift_ = sampler.lattice(Use::kMarch).u;
  shadow_shift_ = world_.medium.volumes.empty() ? 0.5F : sampler.lattice(Use::kVolumeShadow).v;
  if (!world_.lights.suns.empty()) light += sunlight(served, lanes);
  if (!world_.lights.lamps.empty()) light += lamplight(sampler, lanes);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#include "fog/march.h"

namespace fieldbake {
namespace {

/// A number from 0 to 1 for each lighting step, for its shadow ray's way through volumes.
std::optional<double> shadow_jitter(const MarchPlan& plan, int step) {
  if (!plan.jitter) return std::nullopt;
  const double shifted = plan.shadow_jitter + step * std::numbers::sqrt2;
  return shifted - int(shifted);
}

/// The mean of `glow(x, shadow jitter)` for x from 0 to 1.
template <class Integrand>
Vec3 mean_glow(int steps, const MarchPlan& plan, const Integrand& glow) {
  Vec3 sum;
  Glow before;
  for (int i = 0; i < steps; ++i) {
    const double x = (i + (plan.jitter ? plan.jitter->u : 0.5)) / steps;
    const Glow here = glow(x, shadow_jitter(plan, i));
    sum += here.radiance;
    if (!plan.jitter && i > 0 && here.is_lit != before.is_lit) {
      const double edge = find_shadow_edge(
          [&](double t) { return glow(x + (t - 1) / steps, std::nullopt).is_lit == before.is_lit; });
      sum += (before.radiance - here.radiance) * (edge - 0.5);
    }
    before = here;
  }
  return sum / steps;
}

}  // namespace

double FogMarch::transmittance(const Path& path) {
  profile_.follow(path, fog_.distance(), std::nullopt, false);
  return profile_.transmittance();
}

Veil FogMarch::march(const Path& path, const MarchPlan& plan) {
  profile_.follow(path, fog_.distance() - plan.length_before,
                  plan.jitter ? std::optional(plan.jitter->v) : std::nullopt, plan.is_blurred);
  Veil veil{profile_.even_glow(), profile_.transmittance()};
  if (profile_.pieces().empty()) return veil;
  veil.inscatter += sunlight(plan);
  for (const Light& light : fog_.lights()) {
    if (!light.is_sun()) veil.inscatter += lamplight(light, plan);
  }
  return veil;
}

Vec3 FogMarch::sunlight(const MarchPlan& plan) const {
  const Piece& nearest = profile_.pieces().front();
  if (!plan.column.grid || nearest.start > 0 || nearest.in_volume) return marched_sunlight(0, plan);
  const FroxelReading reading =
      plan.column.grid->read(plan.column.pixel, std::min(plan.column.straight, nearest.length));
  const double opacity = opacity_of(nearest.haze.depth(reading.distance));
  return nearest.albedo * reading.mean_glow * opacity +
         marched_sunlight(opacity * largest(nearest.albedo), plan);
}

/// Steps are even in the profile's weight, so that unshadowed sunlight is exact with any number of them.
Vec3 FogMarch::marched_sunlight(double served, const MarchPlan& plan) const {
  const double rest = profile_.weight() - served;
  if (rest <= 1e-7 * served) return {};
  // Steps are as fine as on a whole march; fixed ones need a few more to find a shadow's edge between them.
  const int steps = std::min((plan.jitter ? 1 : 4) + int(plan.steps * rest / profile_.weight()), plan.steps);
  Vec3 sum;
  for (const Light& sun : fog_.lights()) {
    if (!sun.is_sun()) continue;
    sum += rest * mean_glow(steps, plan, [&](double x, std::optional<double> jitter) {
             const Spot spot = profile_.at_weight(served + x * rest);
             const Glow glow = fog_.glow(sun, spot.view, jitter);
             return Glow{glow.radiance * spot.tint, glow.is_lit};
           });
  }
  return sum;
}

double FogMarch::sweep(const Light& lamp) {
  const Piece& last = profile_.pieces().back();
  const double from = profile_.pieces().front().start, to = last.start + last.length;
  sweeps_.clear();
  double measure = 0;
  for (const auto& [ray, start, length] : profile_.legs()) {
    const Span fogged{std::max(from - start, 0.0), std::min(to - start, length)};
    const Span span = fogged.empty() ? fogged : lamp.within_beam(ray, fogged);
    if (!(span.first < span.last)) continue;
    const double closest = dot(lamp.position() - ray.origin, ray.direction);
    // A ray right through a lamp of no size would be infinitely bright, so a lamp is never nearer than this.
    const double least = std::max(0.5 * lamp.radius(), 1e-6 * std::abs(closest) + 1e-9);
    const double miss = std::max(fieldbake::length(ray.at(closest) - lamp.position()), least);
    const double first_angle = maths::atan2(span.first - closest, miss);
    sweeps_.push_back({start + closest, miss, first_angle, measure, {start + span.first, start + span.last}});
    measure += (maths::atan2(span.last - closest, miss) - first_angle) / miss;
  }
  return measure;
}

Vec3 FogMarch::lamplight(const Light& lamp, const MarchPlan& plan) {
  const double measure = sweep(lamp);
  if (!(measure > 0)) return {};

  // Steps even in angle may miss a small, thick cloud. Where there is one, half of the steps are even in
  // weight, and the balance heuristic joins the two halves.
  const bool is_split = profile_.has_volumes();
  const auto weighed = [&](const Spot& spot, const Sweep& sweep, std::optional<double> jitter) {
    if (spot.scattering == 0) return Glow{};
    const double by_angle = 1 / (measure * (square(sweep.miss) + square(spot.distance - sweep.closest)));
    const double by_weight = is_split ? spot.scattering / profile_.weight() : 0;
    const Glow glow = fog_.glow(lamp, spot.view, jitter, sweep.miss);
    return Glow{glow.radiance * spot.tint * (spot.scattering / (by_angle + by_weight)), glow.is_lit};
  };
  // A lamp's glow is smoother than sun shafts are, so jittered samples spend fewer steps on it.
  const int in_all = plan.jitter ? (plan.steps + 2) / 3 : plan.steps,
            steps = is_split ? (in_all + 1) / 2 : in_all;
  const Vec3 by_angle = mean_glow(steps, plan, [&](double x, std::optional<double> jitter) {
    const Sweep& sweep = *(std::ranges::upper_bound(sweeps_, x * measure, {}, &Sweep::measure_before) - 1);
    const double angle = sweep.first_angle + (x * measure - sweep.measure_before) * sweep.miss;
    const auto [sin, cos] = maths::sin_cos_turns(angle / (2 * kPi));
    return weighed(profile_.at_distance(sweep.closest + sweep.miss * sin / cos), sweep, jitter);
  });
  if (!is_split) return by_angle;
  return by_angle + mean_glow(steps, plan, [&](double x, std::optional<double> jitter) {
           const Spot spot = profile_.at_weight(x * profile_.weight());
           const auto sweep = std::ranges::lower_bound(sweeps_, spot.distance, {},
                                                       [](const Sweep& s) { return s.span.last; });
           return sweep == sweeps_.end() || spot.distance < sweep->span.first ? Glow{}
                                                                              : weighed(spot, *sweep, jitter);
         });
}

}  // namespace fieldbake

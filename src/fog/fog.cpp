#include "fog/fog.h"

namespace fieldbake {

Fog::Fog(const FogSettings& settings, double max_distance, const Assets& assets,
         const std::vector<Light>& lights, const Geometry& geometry)
    : settings_(settings),
      lights_(lights),
      geometry_(geometry),
      distance_(settings.distance.value_or(max_distance)) {
  for (const auto& [name, volume] : settings_.volumes) {
    if (volume.density > 0) volumes_.emplace_back(volume, assets);
  }
}

Haze Fog::haze_along(const Ray& ray) const {
  if (settings_.falloff == 0) return {settings_.density};
  const double exponent = std::clamp(exponent_at(ray.origin), -Haze::kSteepest, Haze::kSteepest);
  return {settings_.density * maths::exp(exponent), slope_along(ray.direction)};
}

double Fog::sun_depth(double sigma, Vec3 to_sun) const {
  if (!settings_.dims_sun || settings_.density == 0) return 0;
  return to_sun.y > 0 ? sigma / (settings_.falloff * to_sun.y) : kInfinity;
}

double Fog::depth_in_volumes(const Ray& ray, double reach, std::optional<double> jitter) const {
  // Shadows of smoke are soft, so a jittered ray may stride over its detail.
  constexpr double kJitteredShare = 0.25, kOpaque = 40;
  double depth = 0;
  Volume::Densities densities;
  for (const Volume& volume : volumes_) {
    const Span span = volume.span(ray, {0, reach});
    if (span.empty()) continue;
    const double length = span.last - span.first;
    const int steps = 1 + int(length * volume.step_rate(ray.direction) * (jitter ? kJitteredShare : 1));
    const double step = length / steps;
    for (int done = 0; done < steps && depth < kOpaque; done += Volume::kBatch) {
      const int count = std::min(steps - done, Volume::kBatch);
      volume.densities(ray, span.first + (done + jitter.value_or(0.5)) * step, step, count, densities);
      for (int i = 0; i < count; ++i) depth += densities[i] * step;
    }
  }
  return depth;
}

double Fog::let_through(Vec3 p, const Illumination& light, std::optional<double> jitter) const {
  const Ray ray{p, light.direction};
  double depth = has_volumes() ? depth_in_volumes(ray, light.distance, jitter) : 0;
  if (light.distance == kInfinity) {
    if (settings_.dims_sun) depth += sun_depth(haze_along(ray).sigma, light.direction);
  } else if (const double clear = clear_stretch(ray); clear < light.distance) {
    depth += haze_along({ray.at(clear), ray.direction}).depth(light.distance - clear);
  }
  return depth == 0 ? 1 : maths::exp(-depth);
}

double Fog::phase(double cosine) const {
  const double g = settings_.anisotropy,
               spread = std::max(1 + g * g - 2 * g * cosine, square(1 - std::abs(g)));
  return (1 - g * g) / (4 * kPi * spread * std::sqrt(spread));
}

Glow Fog::glow(const Light& light, const Ray& view, std::optional<double> jitter, double nearest) const {
  const Illumination lit = light.illuminate(view.origin, {}, nearest);
  if (largest(lit.irradiance) == 0 || is_shadowed(geometry_, view.origin, lit)) return {};
  return {
      lit.irradiance * (phase(dot(view.direction, lit.direction)) * let_through(view.origin, lit, jitter)),
      true};
}

}  // namespace fieldbake

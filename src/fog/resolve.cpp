#include "fog/resolve.h"

namespace fieldbake {

FogResolve::FogResolve(const Fog& fog)
    : fog_(fog),
      is_plain_(!fog.has_volumes() && std::ranges::all_of(fog.lights(), &Light::is_sun)),
      march_(fog) {}

void FogResolve::resolve(std::span<const Path> paths, std::span<const MarchPlan> plans,
                         std::span<Veil> veils) {
  size_t count = 0;
  bool with_points = false;
  for (size_t ray = 0; ray < plans.size(); ++ray) {
    const Path& path = paths[ray];
    const MarchPlan& plan = plans[ray];
    const bool is_served = plan.is_blurred || plan.column.grid || fog_.lights().empty();
    if (!is_plain_ || !plan.jitter || !is_served || path.size() != 2 ||
        fog_.exponent_at(path[0].position) < -Haze::kSteepest) {
      veils[ray] = march_.march(path, plan);
      continue;
    }
    lines_[count] = {path[0].position, (path[1].position - path[0].position) * (1 / path[1].length)};
    rays_.exponent[count] = fog_.exponent_at(path[0].position);
    rays_.slope[count] = fog_.slope_along(lines_[count].direction);
    rays_.length[count] = std::clamp(fog_.distance() - plan.length_before, 0.0, path[1].length);
    rays_.share[count] = plan.jitter->u;
    with_points |= plan.is_blurred;
    owners_[count++] = ray;
  }

  resolve_haze(fog_.settings().density, int(count), with_points, rays_);
  for (size_t i = 0; i < count; ++i) {
    const size_t ray = owners_[i];
    veils[ray] = plans[ray].column.grid ? seen_from_camera(i, paths[ray], plans[ray])
                                        : seen_in_rough_surface(i, plans[ray]);
  }
}

Veil FogResolve::veil_with(size_t i, Vec3 glow) const {
  return {fog_.settings().albedo * (fog_.settings().ambient + glow) * rays_.opacity[i],
          rays_.transmittance[i]};
}

/// The sliver left after the grid's last boundary is not worth a step from every sample. Most take it to glow
/// as the rest does, and one in so many marches it and corrects for them all.
Veil FogResolve::seen_from_camera(size_t i, const Path& path, const MarchPlan& plan) {
  const double length = rays_.length[i];
  const FroxelReading reading =
      plan.column.grid->read(plan.column.pixel, std::min(plan.column.straight, length));
  const double chance = plan.steps * (1 - reading.distance / length);
  const bool thickens_fast = rays_.slope[i] * length < -1;
  if (!(chance < 0.5) || thickens_fast) return march_.march(path, plan);
  Veil veil = veil_with(i, reading.mean_glow);
  if (plan.jitter->v < chance)
    veil.inscatter = mix(veil.inscatter, march_.march(path, plan).inscatter, 1 / chance);
  return veil;
}

/// Thin fog adds little light, so only some of the rays through it look for the sun.
Veil FogResolve::seen_in_rough_surface(size_t i, const MarchPlan& plan) const {
  const double chance = std::clamp(3 * rays_.opacity[i], 0.25, 1.0);
  if (plan.jitter->v >= chance) return veil_with(i, {});
  const Ray view{lines_[i].at(rays_.point[i]), lines_[i].direction};
  Vec3 glow;
  for (const Light& sun : fog_.lights()) glow += fog_.glow(sun, view, std::nullopt).radiance;
  return veil_with(i, glow * (1 / chance));
}

}  // namespace fieldbake

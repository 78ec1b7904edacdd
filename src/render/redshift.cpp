// The shift of light from gas in a circular orbit.
#include "render/kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "render/kernel.inl"
#include "field/kerr_metric.inl"
// clang-format on

namespace {

/// The frequency at the eye over that in the gas (Cunningham, "The Effects of Redshifts and Focusing on the
/// Spectrum of an Accretion Disk around a Kerr Black Hole", 1975).
HWY_INLINE Floats redshift_of(const OrbitRecord& orbit, const Sighting& sight) {
  const float a = orbit.spin;
  const auto light_at = [&](const TwoFloat3& p) HWY_ATTR {
    return KerrRay((p - splat(orbit.centre)) * orbit.inverse_mass, -sight.direction,
                   Floats3::splat(orbit.axis), a);
  };
  const KerrRay light = light_at(sight.position), eye = light_at(sight.origin);
  // Further in, gas is taken to move as on the innermost stable orbit, and fades out toward the horizon.
  const Floats r = max(light.r, orbit.innermost), kepler = 1 / (r * sqrt(r));
  const Floats fading = select(light.r < orbit.innermost,
                               clamp(light.root_delta / sqrt(r * (r - 2) + a * a), 0.0F, 1.0F), 1.0F);
  const Floats far_away =
      fading * sqrt(max(1 - 3 / r + 2 * a * kepler, 0.0F)) / max(1 + (a - light.momentum) * kepler, 0.05F);
  return far_away / sqrt(max(1 - 2 * eye.r / (eye.r * eye.r + a * a * (1 - eye.sin2)), 0.01F));
}

}  // namespace

void shift_orbiting(const World& world, const Hits& hits, const Sighting& sight, const Where& lanes,
                    Surface& surface, Floats& redshift) {
  redshift = 1.0F;
  Colors& emission = surface.material.emission;
  for_each_material(
      world.materials, hits.primitive.object, surface.point.material, lanes,
      [&](const MaterialRecord& material, Where own) HWY_ATTR {
        if (material.orbit < 0) return;
        const Floats g = redshift_of(world.orbits[material.orbit], sight);
        Colors color = emission;
        if (const auto& temperature = world.materials.orbiting()[material.orbit].temperature) {
          const Floats kelvin = read_texture(*temperature, {sight.position, surface.point.gap}, own).x;
          color = color_on_ramp(black_body_colors(), log(g * kelvin)) * luminance(color);
        }
        emission = select(own, min(color * square(square(g)), Colors::all(kEndless)), emission);
        redshift = select(own, g, redshift);
      });
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

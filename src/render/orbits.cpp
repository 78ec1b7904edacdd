#include "render/orbits.h"

#include <fmt/core.h>

#include "core/black_body.h"
#include "core/text.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

/// Bardeen, Press and Teukolsky, "Rotating Black Holes" (1972), equation 2.21.
double innermost_stable_orbit(double spin) {
  const auto cube_root = [](double x) { return maths::pow(x, 1.0 / 3); };
  const double z1 = 1 + cube_root(1 - spin * spin) * (cube_root(1 + spin) + cube_root(1 - spin));
  const double z2 = std::sqrt(3 * spin * spin + z1 * z1);
  return 3 + z2 - std::copysign(std::sqrt(std::max(3 - z1, 0.0) * (3 + z1 + 2 * z2)), spin);
}

}  // namespace

void check_orbits(const SceneSnapshot& scene, ErrorList& errors) {
  for_each_material(scene, [&](const MaterialSettings& material) {
    const auto* glow = std::get_if<EmissiveMaterial>(&material.type);
    if (!glow || !glow->orbits) return;
    const auto& [name, location] = *glow->orbits;
    if (const FieldSettings* field = find(scene.fields, name); !field) {
      errors.add({{location, fmt::format("there is no field named '{}'{}", name,
                                         did_you_mean(name, names_in(scene.fields)))}});
    } else if (!field->provenance.is_broken && !field->type->is_black_hole()) {
      errors.add({{location,
                   fmt::format("'orbits' needs a black hole, of type kerr or schwarzschild, and '{}' is none",
                               name)}});
    }
  });
}

std::vector<OrbitRecord> orbits_of(const Materials& materials, const FieldSet& fields) {
  std::vector<OrbitRecord> orbits;
  for (const Orbiting& gas : materials.orbiting()) {
    const auto field = std::ranges::find(fields.facts(), gas.field, &FieldFacts::name);
    if (field == fields.facts().end() || !field->black_hole) throw already_reported();
    const auto& [centre, axis, mass, spin] = *field->black_hole;
    orbits.push_back({SplitPoint::of(centre), narrow(axis), float(1 / mass), float(spin),
                      float(innermost_stable_orbit(spin))});
  }
  return orbits;
}

const BakedColors& black_body_colors() {
  static const BakedColors kColors = [] {
    constexpr int kEntries = 256;
    constexpr double kDeepestRed = 500, kBluest = 1e6;
    BakedColors colors;
    colors.is_even = true;
    for (int i = 0; i < kEntries; ++i) {
      const double log_kelvin = mix(maths::log(kDeepestRed), maths::log(kBluest), i / (kEntries - 1.0));
      colors.ramp.push_back({narrow(black_body(maths::exp(log_kelvin))), float(log_kelvin)});
    }
    return colors;
  }();
  return kColors;
}

}  // namespace fieldbake

#include "light/lights.h"

#include "core/callables.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

/// Beyond that of any cone.
constexpr float kNoRim = 3;

float depth_of_cone(double degrees) { return float(2 * square(maths::sin_cos_degrees(degrees / 4).sin)); }

LampRecord bulb_of(const PointLight& lamp, Vec3 strength) {
  const SplitPoint position = SplitPoint::of(lamp.position);
  return {{position.high, float(lamp.radius)},
          {position.rest, LampShape::kBulb},
          {{0, 1, 0}, kNoRim},
          {narrow_light(strength), kNoRim}};
}

/// Its width is level, or along X if it faces straight up or down.
Vec3 right_of(Vec3 axis) {
  const Vec3 level = cross({0, 1, 0}, axis);
  return length(level) < 1e-9 ? Vec3{1, 0, 0} : normalize(level);
}

}  // namespace

Lights::Lights(const Table<LightSettings>& settings) {
  std::vector<LightBounds> bounds;
  for (const auto& [name, light] : settings) {
    const Vec3 strength = light.color * light.intensity;
    if (!(largest(strength) > 0)) continue;
    const auto add_bulb = [&](const PointLight& lamp) {
      lamps.push_back(bulb_of(lamp, strength));
      bounds.push_back({Box::around(lamp.position, Vec3::all(lamp.radius)), luminance(strength)});
      has_sizes |= lamp.radius > 0;
    };
    match(
        light.type, add_bulb,
        [&](const SunLight& sun) {
          suns.push_back({narrow(-normalize(sun.direction)), narrow_light(strength),
                          float(square(std::min(maths::sin_cos_degrees(sun.angle / 2).sin, 1.0)))});
          has_sizes |= sun.angle > 0;
        },
        [&](const SpotLight& spot) {
          add_bulb(spot);
          bounds.back().axis = normalize(spot.direction);
          bounds.back().spread = radians(spot.angle / 2);
          lamps.back().axis = {narrow(bounds.back().axis), depth_of_cone(spot.angle)};
          lamps.back().strength.number = depth_of_cone(spot.angle * (1 - spot.softness));
        },
        [&](const BeamLight& beam) {
          const auto [sin, cos] = maths::sin_cos_degrees(beam.divergence / 2);
          beams.push_back({beam.position, normalize(beam.direction), beam.radius, sin / cos,
                           narrow_light(strength), float(beam.wavelength.value_or(0) / 1000)});
        },
        [&](const AreaLight& panel) {
          const Vec3 axis = normalize(panel.direction), right = right_of(axis);
          const double half_width = panel.radius.value_or(panel.size[0] / 2);
          const double half_height = panel.radius.value_or(panel.size[1] / 2);
          LampRecord& lamp = lamps.emplace_back(bulb_of({panel.position}, strength));
          lamp.position_rest.number = panel.radius ? LampShape::kDisk : LampShape::kRectangle;
          lamp.axis.vector = narrow(axis);
          lamp.side = {narrow(right * half_width), float(half_height)};
          bounds.push_back(
              {Box::around(panel.position, abs(right) * half_width + abs(cross(axis, right)) * half_height),
               luminance(strength) * half_width * half_height * (panel.radius ? kPi : 4), axis, kPi / 2});
          has_panels = has_sizes = true;
        });
  }
  tree = LightTree(bounds);
}

}  // namespace fieldbake

#include "light/light.h"

#include "core/callables.h"
#include "core/directions.h"

namespace fieldbake {
namespace {

/// Evenly over a cone about `axis`, scaled so that a surface facing the axis gets `irradiance` on average.
Illumination from_cone(Vec3 axis, double sin_rim, Sample2 sample, Vec3 irradiance) {
  if (sample.u == 0.5 && sample.v == 0.5) return {axis, kInfinity, irradiance};
  const double depth = square(sin_rim) / (1 + std::sqrt(1 - square(sin_rim)));  // 1 - cos
  const Vec3 disk = on_disk(sample);
  const double drop = depth * dot(disk, disk), widen = std::sqrt(depth * (2 - drop));
  return {Basis(axis).to_world({disk.x * widen, disk.y * widen, 1 - drop}), kInfinity,
          irradiance / (1 - depth / 2)};
}

}  // namespace

Light::Light(const LightSettings& settings) : strength_(settings.color * settings.intensity) {
  const auto place = [this](const PointLight& lamp) {
    position_ = lamp.position;
    spread_ = lamp.radius;
  };
  match(
      settings.type, place,
      [&](const SunLight& sun) {
        is_sun_ = true;
        axis_ = normalize(sun.direction);
        spread_ = std::min(maths::sin_cos_degrees(sun.angle / 2).sin, 1.0);
      },
      [&](const SpotLight& spot) {
        place(spot);
        axis_ = normalize(spot.direction);
        cos_rim_ = maths::sin_cos_degrees(spot.angle / 2).cos;
        cos_full_ = maths::sin_cos_degrees(spot.angle / 2 * (1 - spot.softness)).cos;
      });
}

Illumination Light::illuminate(Vec3 p, Sample2 sample, double nearest) const {
  if (is_sun_)
    return is_soft() ? from_cone(-axis_, spread_, sample, strength_)
                     : Illumination{-axis_, kInfinity, strength_};

  const double distance = std::max(length(position_ - p), 1e-9);
  const Vec3 toward = (position_ - p) / distance;
  const double aim = -dot(toward, axis_);
  const double edge = aim >= cos_full_ ? 1 : aim <= cos_rim_ ? 0 : (aim - cos_rim_) / (cos_full_ - cos_rim_);
  const Vec3 irradiance =
      strength_ * (edge * edge * (3 - 2 * edge) / square(std::max({distance, spread_, nearest})));
  if (!is_soft() || distance <= spread_) return {toward, distance, irradiance};

  // The shadow ray ends on the bulb, so that a glowing sphere of the same size does not block it.
  Illumination light = from_cone(toward, spread_ / distance, sample, irradiance);
  const double along = distance * dot(light.direction, toward);
  light.distance = along - std::sqrt(std::max(0.0, square(spread_) - square(distance) + square(along)));
  return light;
}

Span Light::within_beam(const Ray& ray, Span span) const {
  if (cos_rim_ <= 0) return span;
  // The cone is convex. It parts the ray at the roots of a quadratic, and holds one of the parts.
  const Vec3 offset = ray.origin - position_;
  const double c2 = square(cos_rim_), depth = dot(offset, axis_), rate = dot(ray.direction, axis_);
  const double a = rate * rate - c2, b = depth * rate - c2 * dot(offset, ray.direction);
  const double c = depth * depth - c2 * dot(offset, offset);
  const double q = -(b + std::copysign(std::sqrt(std::max(b * b - a * c, 0.0)), b));
  const auto bounded = [&](double t) { return t > span.first ? std::min(t, span.last) : span.first; };
  const double one = bounded(q / a), other = bounded(c / q);
  const std::array joints{span.first, std::min(one, other), std::max(one, other), span.last};
  Span inside{kInfinity, -kInfinity};
  for (int i = 0; i < 3; ++i) {
    const Vec3 middle = offset + ray.direction * ((joints[i] + joints[i + 1]) / 2);
    if (dot(middle, axis_) > cos_rim_ * length(middle))
      inside = {std::min(inside.first, joints[i]), joints[i + 1]};
  }
  return inside;
}

}  // namespace fieldbake

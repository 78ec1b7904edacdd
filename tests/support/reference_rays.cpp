#include "support/reference_rays.h"

#include <fmt/core.h>

namespace fieldbake {
namespace {

std::string yaml_of(Vec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

Vec3 turned(Vec3 v, int axis, double degrees) {
  const int a = (axis + 1) % 3, b = (axis + 2) % 3;
  const double c = std::cos(radians(degrees)), s = std::sin(radians(degrees));
  Vec3 result = v;
  result[a] = c * v[a] - s * v[b];
  result[b] = s * v[a] + c * v[b];
  return result;
}

/// The local acceleration is multiplied by `gain` before it is turned.
ReferenceField place(const std::string& settings, const ReferencePlacement& at, Vec3 gain,
                     const std::function<Vec3(Vec3)>& local_accel) {
  Mat3 back;
  for (Vec3& row : back.rows) {
    for (int axis = 0; axis < 3; ++axis) row = turned(row, axis, at.rotation[axis]);
  }
  return {
      fmt::format("{{{}, position: {}, rotation: {}, scale: {}}}", settings, yaml_of(at.position),
                  yaml_of(at.rotation), yaml_of(at.scale)),
      [=](Vec3 p) { return transpose(back) * (local_accel(back * (p - at.position) / at.scale) * gain); }};
}

struct Radial {
  std::string curve;
  Vec3 size;  ///< 0 for a sphere
  double inner = 0, outer = 1, amplitude = 1, a = 1, b = 0, c = 0;
  bool gordon = false, invert = false, inverse_square = false;

  std::string settings() const {
    return fmt::format(
        "type: radial, shape: {}, size: {}, curve: {}, inner_radius: {}, outer_radius: {}, amplitude: {}, "
        "a: {}, b: {}, c: {}, metric: {}, invert: {}, inverse_square: {}",
        size.x > 0 ? "box" : "sphere", yaml_of(size), curve, inner, outer, amplitude, a, b, c,
        gordon ? "gordon" : "grin", invert, inverse_square);
  }

  Vec3 operator()(Vec3 q) const {
    const Vec3 out = q - min(max(q, size / -2), size / 2);
    const double r = length(out);
    if (r > outer || r < 1e-6) return {};
    const double u = std::clamp((r - inner) / std::max(1e-6, outer - inner), 0.0, 1.0);
    double f = curve == "linear"       ? 1 - u
               : curve == "power"      ? std::pow(1 - u, a)
               : curve == "polynomial" ? a + b * u + c * u * u
                                       : std::exp(-a * u);
    f = std::clamp(f, 0.0, 1.0) * (gordon ? -1 : 1) * (invert ? -1 : 1);
    if (inverse_square) f *= square(inner / std::max(r, inner));
    return out * (amplitude * f / r);
  }
};

Ray runge_kutta(const ReferenceFields& fields, const Ray& ray, double h) {
  const auto rate = [&](const Ray& along, double t) {
    const Vec3 v = ray.direction + along.direction * t,
               a = reference_accel(fields, ray.origin + along.origin * t);
    return Ray{v, a - v * dot(a, v)};
  };
  const Ray k1 = rate({}, 0), k2 = rate(k1, h / 2), k3 = rate(k2, h / 2), k4 = rate(k3, h);
  return {
      ray.origin + (k1.origin + (k2.origin + k3.origin) * 2 + k4.origin) * (h / 6),
      normalize(ray.direction + (k1.direction + (k2.direction + k3.direction) * 2 + k4.direction) * (h / 6))};
}

}  // namespace

ReferenceField reference_luneburg(double radius, const ReferencePlacement& placement) {
  return place(fmt::format("type: luneburg, radius: {}", radius), placement, Vec3::all(1) / placement.scale,
               [=](Vec3 q) { return length(q) < radius ? q / (dot(q, q) - 2 * square(radius)) : Vec3{}; });
}

ReferenceField reference_fisheye(double radius, const ReferencePlacement& placement) {
  return place(fmt::format("type: fisheye, radius: {}", radius), placement, Vec3::all(1) / placement.scale,
               [=](Vec3 q) { return length(q) < radius ? q * -2 / (dot(q, q) + square(radius)) : Vec3{}; });
}

ReferenceFields random_radial_fields(std::mt19937& random, int count) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto triple = [&](double low, double high) {
    return Vec3{between(low, high), between(low, high), between(low, high)};
  };
  const auto one_in = [&](unsigned n) { return random() % n == 0; };
  ReferenceFields fields;
  for (int i = 0; i < count; ++i) {
    Radial radial{.curve = std::array{"linear", "power", "polynomial", "exponential"}[random() % 4],
                  .size = one_in(3) ? triple(0.2, 1.5) : Vec3{},
                  .inner = one_in(2) ? between(0.05, 0.6) : 0,
                  .outer = between(0.7, 2),
                  .amplitude = between(0.1, 0.8),
                  .a = between(0.3, 3),
                  .b = between(-3, 1),
                  .c = between(-2, 1),
                  .gordon = one_in(2),
                  .invert = one_in(4)};
    radial.inverse_square = radial.inner > 0 && one_in(3);
    ReferencePlacement at{triple(-1.5, 1.5), one_in(2) ? triple(-180, 180) : Vec3{}};
    if (one_in(3)) at.scale = one_in(2) ? triple(0.6, 1.4) : Vec3::all(between(0.6, 1.4));
    fields.push_back(place(radial.settings(), at, at.scale, radial));
  }
  return fields;
}

std::string yaml_of(const ReferenceFields& fields) {
  std::string yaml = "fields:\n";
  for (size_t i = 0; i < fields.size(); ++i) yaml += fmt::format("  f{}: {}\n", i, fields[i].yaml);
  return yaml;
}

Vec3 reference_accel(const ReferenceFields& fields, Vec3 p) {
  Vec3 sum;
  for (const ReferenceField& field : fields) sum += field.accel(p);
  return sum;
}

Ray reference_trace(const ReferenceFields& fields, Ray ray, double length) {
  for (double h = 0.04; length > 0;) {
    h = std::min(h, length);
    const Ray whole = runge_kutta(fields, ray, h),
              halves = runge_kutta(fields, runge_kutta(fields, ray, h / 2), h / 2);
    if (fieldbake::length(whole.direction - halves.direction) > 1e-9 && h > 1e-9) {
      h /= 2;
      continue;
    }
    ray = halves;
    length -= h;
    h = std::min(1.5 * h, 0.04);
  }
  return ray;
}

}  // namespace fieldbake

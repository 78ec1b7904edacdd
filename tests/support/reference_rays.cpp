#include "support/reference_rays.h"

#include <fmt/core.h>

namespace fieldbake {
namespace {

struct Placed {
  const FieldSettings* field;
  Mat3 turn;
};

Vec3 turned(Vec3 v, int axis, double degrees) {
  const int a = (axis + 1) % 3, b = (axis + 2) % 3;
  const double c = std::cos(radians(degrees)), s = std::sin(radians(degrees));
  Vec3 result = v;
  result[a] = c * v[a] - s * v[b];
  result[b] = s * v[a] + c * v[b];
  return result;
}

std::vector<Placed> place(const Table<FieldSettings>& fields) {
  std::vector<Placed> placed;
  for (const auto& [name, field] : fields) {
    Mat3 columns;
    for (Vec3& column : columns.rows) {
      for (int axis = 0; axis < 3; ++axis) column = turned(column, axis, field.placement.rotation[axis]);
    }
    placed.push_back({&field, transpose(columns)});
  }
  return placed;
}

Vec3 radial_push(const RadialField& field, Vec3 q) {
  const Vec3 half = field.shape == RadialShape::kBox ? field.size / 2 : Vec3{};
  const Vec3 out = q - min(max(q, -half), half);
  const double r = length(out);
  if (r > field.outer_radius || r < 1e-6) return {};
  const double u = std::clamp(
      (r - field.inner_radius) / std::max(1e-6, field.outer_radius - field.inner_radius), 0.0, 1.0);
  double f = field.curve == Curve::kLinear       ? 1 - u
             : field.curve == Curve::kPower      ? std::pow(1 - u, field.a)
             : field.curve == Curve::kPolynomial ? field.a + field.b * u + field.c * u * u
                                                 : std::exp(-field.a * u);
  f = std::clamp(f, 0.0, 1.0) * (field.metric == Metric::kGordon ? -1 : 1) * (field.invert ? -1 : 1);
  if (field.inverse_square) f *= square(field.inner_radius / std::max(r, field.inner_radius));
  return out * (field.amplitude * f / r);
}

Vec3 accel(const std::vector<Placed>& fields, Vec3 p) {
  Vec3 sum;
  for (const auto& [field, turn] : fields) {
    const Vec3 scale = field->placement.scale, q = transpose(turn) * (p - field->placement.position) / scale;
    if (const auto* radial = std::get_if<RadialField>(&field->type))
      sum += turn * (radial_push(*radial, q) * scale);
    if (const auto* lens = std::get_if<LuneburgField>(&field->type); lens && length(q) < lens->radius) {
      sum += turn * (q / (dot(q, q) - 2 * square(lens->radius)) / scale);
    }
    if (const auto* lens = std::get_if<FisheyeField>(&field->type); lens && length(q) < lens->radius) {
      sum += turn * (q * -2 / (dot(q, q) + square(lens->radius)) / scale);
    }
  }
  return sum;
}

Ray runge_kutta(const std::vector<Placed>& fields, const Ray& ray, double h) {
  const auto rate = [&](const Ray& along, double t) {
    const Vec3 v = ray.direction + along.direction * t, a = accel(fields, ray.origin + along.origin * t);
    return Ray{v, a - v * dot(a, v)};
  };
  const Ray k1 = rate({}, 0), k2 = rate(k1, h / 2), k3 = rate(k2, h / 2), k4 = rate(k3, h);
  return {
      ray.origin + (k1.origin + (k2.origin + k3.origin) * 2 + k4.origin) * (h / 6),
      normalize(ray.direction + (k1.direction + (k2.direction + k3.direction) * 2 + k4.direction) * (h / 6))};
}

}  // namespace

Vec3 reference_accel(const Table<FieldSettings>& fields, Vec3 p) { return accel(place(fields), p); }

Ray reference_trace(const Table<FieldSettings>& fields, Ray ray, double length) {
  const std::vector<Placed> placed = place(fields);
  for (double h = 0.04; length > 0;) {
    h = std::min(h, length);
    const Ray whole = runge_kutta(placed, ray, h),
              halves = runge_kutta(placed, runge_kutta(placed, ray, h / 2), h / 2);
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

std::string random_radial_fields(std::mt19937& random, int count) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto triple = [&](double low, double high) {
    const std::array v{between(low, high), between(low, high), between(low, high)};
    return fmt::format("[{}, {}, {}]", v[0], v[1], v[2]);
  };
  std::string yaml = "fields:\n";
  for (int i = 0; i < count; ++i) {
    yaml += fmt::format("  f{}:\n    type: radial\n    curve: {}\n", i, words(Curve{})[random() % 4]);
    const auto add = [&](const char* key, const auto& value) {
      yaml += fmt::format("    {}: {}\n", key, value);
    };
    add("position", triple(-1.5, 1.5));
    add("outer_radius", between(0.7, 2));
    add("amplitude", between(0.1, 0.8));
    add("metric", words(Metric{})[random() % 2]);
    add("invert", random() % 4 == 0);
    add("a", between(0.3, 3));
    add("b", between(-3, 1));
    add("c", between(-2, 1));
    if (random() % 2 == 0) {
      add("inner_radius", between(0.05, 0.6));
      add("inverse_square", random() % 3 == 0);
    }
    if (random() % 3 == 0) {
      add("shape", "box");
      add("size", triple(0.2, 1.5));
    }
    if (random() % 2 == 0) add("rotation", triple(-180, 180));
    if (random() % 3 == 0)
      add("scale", random() % 2 == 0 ? triple(0.6, 1.4) : fmt::format("{}", between(0.6, 1.4)));
  }
  return yaml;
}

}  // namespace fieldbake

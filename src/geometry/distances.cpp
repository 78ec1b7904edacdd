#include "geometry/distances.h"

namespace fieldbake {
namespace {

Vec3 with_signs_of(Vec3 signs, Vec3 a) {
  return {std::copysign(a.x, signs.x), std::copysign(a.y, signs.y), std::copysign(a.z, signs.z)};
}

Vec3 closest_on_segment(Vec3 p, Vec3 a, Vec3 b) {
  const double size2 = dot(b - a, b - a);
  return size2 > 0 ? mix(a, b, std::clamp(dot(p - a, b - a) / size2, 0.0, 1.0)) : a;
}

}  // namespace

Nearest nearest_on_box(Vec3 p, Vec3 half) {
  const Vec3 excess = abs(p) - half;
  Vec3 outward = max(excess, {});
  if (largest(excess) > 0) return {length(outward), with_signs_of(p, normalize(outward))};
  outward[largest_axis(excess)] = 1;
  return {largest(excess), with_signs_of(p, outward)};
}

Nearest nearest_on_ellipsoid(Vec3 p, Vec3 half) {
  if (smallest(half) == largest(half))
    return {length(p) - half.x, length(p) > 0 ? normalize(p) : Vec3{1, 0, 0}};

  // The nearest point is half^2 p / (half^2 + t) for the one t that puts it on the surface (Eberly,
  // "Distance from a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid"). With p kept just off the
  // planes of symmetry there are no special cases, and Newton's method climbs to t from below.
  const Vec3 q = max(abs(p), half * 1e-12), half2 = half * half;
  const Vec3 gaps = half2 - Vec3::all(smallest(half2));
  double shift = largest(half * q - gaps);  // t + the least half^2
  for (int i = 0; i < 200; ++i) {
    const Vec3 divisor = gaps + Vec3::all(shift), unit = half * q / divisor;
    const double radius = length(unit);
    if (radius - 1 < 1e-15) break;
    shift += (radius - 1) * square(radius) / dot(unit, unit / divisor);
  }
  const Vec3 gradient = q / (gaps + Vec3::all(shift));
  return {(shift - smallest(half2)) * length(gradient), with_signs_of(p, normalize(gradient))};
}

Nearest nearest_on_ellipse(Vec3 p, Vec3 half) {
  // An ellipsoid that is no thinner in y has its nearest point on this equator.
  const double tall = half.x == half.z ? half.x : 2 * std::max(half.x, half.z);
  return nearest_on_ellipsoid({p.x, 0, p.z}, {half.x, tall, half.z});
}

Nearest extrude(const Nearest& outline, double y, double half_height) {
  const Nearest cap{std::abs(y) - half_height, {0, y < 0 ? -1.0 : 1.0, 0}};
  if (outline.distance <= 0 || cap.distance <= 0) return outline.distance > cap.distance ? outline : cap;
  const Vec3 away = outline.normal * outline.distance + cap.normal * cap.distance;
  return {length(away), normalize(away)};
}

Vec3 closest_on_triangle(Vec3 p, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  Vec3 closest = p - normalize(normal) * dot(p - corners[0], normalize(normal));
  double least = kInfinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3 a = corners[i], b = corners[(i + 1) % 3];
    if (dot(cross(b - a, p - a), normal) > 0) continue;
    const Vec3 on_edge = closest_on_segment(p, a, b);
    if (dot(on_edge - p, on_edge - p) >= least) continue;
    least = dot(on_edge - p, on_edge - p);
    closest = on_edge;
  }
  return closest;
}

}  // namespace fieldbake

// The plain shapes. Each is a unit shape, stretched to half sizes `half` and then placed.
// Rays and points are in the unit shape's coordinates, except for `nearest`, which is in metres.
#pragma once

#include "core/bvh.h"
#include "geometry/body.h"
#include "geometry/distances.h"
#include "simd/maths.h"

namespace fieldbake::shapes {

/// Where a ray enters and leaves a closed shape, or crosses a flat one; both are infinite for a miss.
inline constexpr Span kMiss{kInfinity, kInfinity};

/// So that flat shapes laid edge to edge leave no crack.
inline constexpr double kEdgeOverlap = 1 + 1e-12;

inline Span crossing_of_plane(const Ray& ray) {
  if (ray.direction.y == 0) return kMiss;
  const double t = -ray.origin.y / ray.direction.y;
  return {t, t};
}

inline double radius_about_y(Vec3 p) { return std::sqrt(p.x * p.x + p.z * p.z); }
inline double longitude(Vec3 p) { return 0.5 + maths::atan2(p.x, p.z) / (2 * kPi); }
inline Uv seen_from_above(Vec3 p) { return {(p.x + 1) / 2, (p.z + 1) / 2}; }

// `gauge` is 1 on the surface of a closed shape, and grows in proportion to the point.

struct Sphere {
  static Span span(const Ray& ray) { return unit_ball_span(ray); }
  static double gauge(Vec3 p) { return length(p); }
  static Vec3 normal(Vec3 p) { return p; }
  static Uv uv(Vec3 p) { return {longitude(p), maths::atan2(radius_about_y(p), p.y) / kPi}; }
  static Nearest nearest(Vec3 p, Vec3 half) { return nearest_on_ellipsoid(p, half); }
};

struct Cube {
  static Span span(const Ray& ray) {
    return SlabRay(ray).clip(Box::around({}, Vec3::all(1)), {-kInfinity, kInfinity});
  }
  static double gauge(Vec3 p) { return largest(abs(p)); }
  static Vec3 normal(Vec3 p) { return nearest_on_box(p * 0.5, Vec3::all(1)).normal; }
  /// Each face holds the whole texture, upright from outside.
  static Uv uv(Vec3 p) {
    const Vec3 n = normal(p);
    if (n.y != 0) return seen_from_above({p.x, 0, p.z * n.y});
    return {(p.x * n.z - p.z * n.x + 1) / 2, (1 - p.y) / 2};
  }
  static Nearest nearest(Vec3 p, Vec3 half) { return nearest_on_box(p, half); }
};

struct Cylinder {
  static Span span(const Ray& ray) {
    constexpr Vec3 kAcross{1, 0, 1};
    return SlabRay(ray).clip(Box::around({}, {2, 1, 2}),
                             unit_ball_span({ray.origin * kAcross, ray.direction * kAcross}));
  }
  static double gauge(Vec3 p) { return std::max(radius_about_y(p), std::abs(p.y)); }
  static bool on_cap(Vec3 p) { return std::abs(p.y) >= radius_about_y(p); }
  static Vec3 normal(Vec3 p) { return on_cap(p) ? Vec3{0, p.y, 0} : Vec3{p.x, 0, p.z}; }
  static Uv uv(Vec3 p) { return on_cap(p) ? seen_from_above(p) : Uv{longitude(p), (1 - p.y) / 2}; }
  static Nearest nearest(Vec3 p, Vec3 half) { return extrude(nearest_on_ellipse(p, half), p.y, half.y); }
};

struct Flat {
  static Vec3 normal(Vec3) { return {0, 1, 0}; }
  static Uv uv(Vec3 p) { return seen_from_above(p); }
};

struct Square : Flat {
  static Span span(const Ray& ray) {
    const Span crossing = crossing_of_plane(ray);
    const Vec3 p = ray.at(crossing.first);
    return std::abs(p.x) <= kEdgeOverlap && std::abs(p.z) <= kEdgeOverlap ? crossing : kMiss;
  }
  static Nearest nearest(Vec3 p, Vec3 half) { return nearest_on_box(p, {half.x, 0, half.z}); }
};

struct Ring : Flat {
  double hole;  ///< as a share of the radius

  Span span(const Ray& ray) const {
    const Span crossing = crossing_of_plane(ray);
    const double radius = radius_about_y(ray.at(crossing.first));
    return radius >= hole && radius <= kEdgeOverlap ? crossing : kMiss;
  }
  Nearest nearest(Vec3 p, Vec3 half) const {
    const Nearest inner = hole > 0 ? nearest_on_ellipse(p, half * hole) : Nearest{};
    return extrude(inner.distance < 0 ? Nearest{-inner.distance, -inner.normal} : nearest_on_ellipse(p, half),
                   p.y, 0);
  }
};

/// Its texture covers each square local metre.
struct EndlessPlane : Flat {
  static Span span(const Ray& ray) { return crossing_of_plane(ray); }
  static Uv uv(Vec3 p) { return {p.x, p.z}; }
  static Nearest nearest(Vec3 p, Vec3) { return {p.y, {0, 1, 0}}; }
};

}  // namespace fieldbake::shapes

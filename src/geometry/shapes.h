// The plain shapes as solids. Each is a unit shape, stretched to half sizes `half` and then placed.
// `span` is where a line is within a closed one, in its unit coordinates; `nearest` is in metres.
#pragma once

#include "core/bvh.h"
#include "geometry/distances.h"

namespace fieldbake::shapes {

struct Sphere {
  static Span span(const Ray& ray) { return unit_ball_span(ray); }
  static Nearest nearest(Vec3 p, Vec3 half) { return nearest_on_ellipsoid(p, half); }
};

struct Cube {
  static Span span(const Ray& ray) {
    return SlabRay(ray).clip(Box::around({}, Vec3::all(1)), {-kInfinity, kInfinity});
  }
  static Nearest nearest(Vec3 p, Vec3 half) { return nearest_on_box(p, half); }
};

struct Cylinder {
  static Span span(const Ray& ray) {
    constexpr Vec3 kAcross{1, 0, 1};
    return SlabRay(ray).clip(Box::around({}, {2, 1, 2}),
                             unit_ball_span({ray.origin * kAcross, ray.direction * kAcross}));
  }
  static Nearest nearest(Vec3 p, Vec3 half) { return extrude(nearest_on_ellipse(p, half), p.y, half.y); }
};

struct Flat {};

struct Square : Flat {
  static Nearest nearest(Vec3 p, Vec3 half) { return nearest_on_box(p, {half.x, 0, half.z}); }
};

struct Ring : Flat {
  double hole;  ///< as a share of the radius

  Nearest nearest(Vec3 p, Vec3 half) const {
    const Nearest inner = hole > 0 ? nearest_on_ellipse(p, half * hole) : Nearest{};
    return extrude(inner.distance < 0 ? Nearest{-inner.distance, -inner.normal} : nearest_on_ellipse(p, half),
                   p.y, 0);
  }
};

struct EndlessPlane : Flat {
  static Nearest nearest(Vec3 p, Vec3) { return {p.y, {0, 1, 0}}; }
};

}  // namespace fieldbake::shapes

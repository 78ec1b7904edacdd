#include "trace/stretch.h"

namespace fieldbake {
namespace {

struct Search {
  const Stretch& curve;
  const Geometry& geometry;
  double flatness;

  CurveHit along_chord(double t0, Vec3 from, double t1, Vec3 to) const {
    const double size = length(to - from);
    if (size == 0) return {};
    // Chords overlap a little, or a surface right at a joint could be missed from both sides.
    const Ray ray{from, (to - from) / size};
    const Hit hit = geometry.intersect(ray, size + 1e-9 * size + 1e-13 * largest(abs(to)));
    return {hit, mix(t0, t1, std::min(hit.distance / size, 1.0)), ray.at(hit.distance), ray.direction};
  }

  CurveHit between(double t0, Vec3 from, double t1, Vec3 to, double sagitta) const {
    if (sagitta <= flatness) return along_chord(t0, from, t1, to);
    if (!geometry.is_near(from, to, sagitta)) return {};
    const double t = (t0 + t1) / 2;
    const Vec3 middle = curve.at(t);
    const CurveHit first = between(t0, from, t, middle, sagitta / 4);
    return first.hit ? first : between(t, middle, t1, to, sagitta / 4);
  }
};

}  // namespace

Vec3 Stretch::at(double t) const {
  const auto& c = coefficients;
  return start + (c[0] + (c[1] + (c[2] + (c[3] + c[4] * t) * t) * t) * t) * (scale * t);
}

Vec3 Stretch::direction(double t) const {
  const auto& c = coefficients;
  return normalize(c[0] + (c[1] * 2 + (c[2] * 3 + (c[3] * 4 + c[4] * (5 * t)) * t) * t) * t);
}

double Stretch::sagitta() const {
  // The second derivative is a cubic, which stays within its Bernstein coefficients.
  const auto& c = coefficients;
  const Vec3 a = c[1] * 2, b = c[2] * (6 * share), d = c[3] * (12 * square(share));
  const Vec3 e = c[4] * (20 * square(share) * share);
  double most = 0;
  for (const Vec3 v : {a, a + b / 3, a + (b * 2 + d) / 3, a + b + d + e}) most = std::max(most, dot(v, v));
  return std::sqrt(most) * scale * square(share) / 8;
}

CurveHit intersect(const Stretch& curve, const Geometry& geometry, double flatness) {
  const double sagitta = curve.sagitta();
  return Search{curve, geometry, std::max(flatness, 1e-9 * sagitta)}.between(0, curve.start, curve.share,
                                                                             curve.end, sagitta);
}

}  // namespace fieldbake

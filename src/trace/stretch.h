// One step of a bent ray, and where it meets geometry.
#pragma once

#include "geometry/geometry.h"

namespace fieldbake {

struct Stretch {
  Vec3 start;
  Vec3 end;                          ///< exactly where the next step starts, so that no ray slips between two
  std::array<Vec3, 5> coefficients;  ///< as in Packet::Step
  double scale, share;

  /// `t` runs from 0 to `share`.
  Vec3 at(double t) const;
  Vec3 direction(double t) const;
  /// No less than the distance from the whole curve to its chord; a part of it has less, by the square.
  double sagitta() const;
};

struct CurveHit {
  Hit hit;
  double t = 0;
  Vec3 position;
  Vec3 chord;  ///< the unit direction of the straight piece that hit
};

/// Halves the curve wherever it is near geometry, until it is within `flatness` of its chords; those decide.
CurveHit intersect(const Stretch& curve, const Geometry& geometry, double flatness);

}  // namespace fieldbake

// Where photons start. They lie on a regular lattice, and nothing about them is random, so that each one's
// footprint can be sized by where its neighbours land.
#pragma once

#include "render/photons/casters.h"

namespace fieldbake {

struct World;

/// The rays of one light through a rectangle, which covers one caster as that light sees it; or a beam's.
struct Lattice {
  enum Source { kSun, kLamp, kBeam };

  Source source = kSun;
  int32_t light = 0;               ///< among those of its kind
  const Caster* caster = nullptr;  ///< null for a beam
  Vec3 origin;                     ///< of a lamp or a beam
  double log_index = 0;            ///< ln n there, less that at the eye
  Vec3 centre;
  Vec3 right, up;      ///< from there to the rectangle's edges
  double lead = 0;     ///< how far before the rectangle a sun's photons start
  double angle = 0;    ///< degrees across the light, as the caster sees it
  double grading = 0;  ///< if it is not 0, the steps grow outward as cosh does, up to this argument
  /// By record, the fields that come before the caster in taking their shares of a ray.
  std::vector<bool> is_upstream;

  /// A light with a size has a lattice for each of `sides` x `sides` points of it.
  int columns = 0, rows = 0, sides = 1;

  /// The same with about so many photons. If it is `as_point`, the light has no size.
  Lattice with_photons(double count, bool as_point = false) const;
  uint32_t size() const { return uint32_t(columns) * rows * sides * sides; }
  /// Between neighbours, in metres.
  double step() const { return 2 * std::sqrt(length(cross(right, up)) / (double(columns) * rows)); }
  /// How far a trail's straight pieces may lie from its curve.
  double trail_stray() const { return (source == kBeam ? 0.5 : 0.2) * step(); }
  /// The light's own irradiance that far off, over that at the lattice. A beam's flux counts as spread all
  /// round.
  double falloff_at(Vec3 point) const;
  double radius() const { return std::max(length(right), length(up)); }
};

/// A rectangle in the world, with its sides along the axes, that photons are counted across.
struct DetectorPlane {
  Box bounds;  ///< flat along `axis`
  int axis;
};

/// For each light and caster, and each beam. With a `tile`, a sun's cover only the rays that would cross it.
std::vector<Lattice> lattices_of(const World& world, const std::optional<DetectorPlane>& tile = std::nullopt);

}  // namespace fieldbake

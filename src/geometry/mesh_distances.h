// Signed distances from many points to a mesh, which may be open or have parts that overlap.
#pragma once

#include "geometry/nearest_triangles.h"
#include "geometry/solid.h"
#include "geometry/winding.h"

namespace fieldbake {

/// Serves every placing of one model that has the same `proportions`.
class MeshDistances {
 public:
  explicit MeshDistances(const PlacedModel& placed);

  /// The scale along each axis over the largest.
  static Vec3 proportions(const PlacedModel& placed) { return placed.scale / largest(placed.scale); }
  /// About how much memory one takes, at its peak.
  static double bytes_for(const PlacedModel& placed);

  /// Exact, and negative where the mesh encloses the point. Points that lie near the ones before them
  /// are the quickest.
  std::vector<double> measure(const PlacedModel& placed, std::span<const Vec3> points) const;

 private:
  /// Points and their distances are in the trees' units.
  std::vector<bool> find_inside(std::span<const Vec3> points, std::span<const double> distances) const;

  // The trees hold the mesh stretched, but not turned, and then centred at unit size.
  Vec3 centre_;
  double size_;
  bool is_closed_;
  NearestTree nearest_;
  WindingTree winding_;
};

/// The least box that holds the placed triangles.
Box exact_bounds(const PlacedModel& placed);

}  // namespace fieldbake

// The fog's work on lanes: many points along one straight line, or many straight rays, at a time.
// Each output needs room for `count` rounded up to a multiple of kMostLanes.
#pragma once

#include "core/grid.h"

namespace fieldbake {

/// A one-channel volume at first + i x step, counted in cells from the centre of its first cell.
/// Negative values count as 0.
void sample_line(const Grid& grid, Vec3 first, Vec3 step, int count, float* values);

/// At each distance into a haze whose extinction is sigma x exp(-slope x distance): the optical depth, and
/// the share of light that has been lost so far.
void haze_line(double sigma, double slope, const double* distances, int count, double* depths,
               double* opacity);

/// Straight rays through the endless fog, a column for each quantity.
struct HazeRays {
  static constexpr size_t kMost = 256;
  using Column = std::array<double, kMost>;

  Column exponent;  ///< the extinction at the origin is density x exp(exponent)
  Column slope, length;
  Column share;  ///< of the opacity, from 0 to 1, at which a point is wanted

  Column transmittance, opacity, point;  ///< the results; `point` is a distance along the ray
};

/// Finds `point` only if `with_points`.
void resolve_haze(double density, int count, bool with_points, HazeRays& rays);

}  // namespace fieldbake

// The fog's work on lanes: many points along one straight line at a time.
// Each output needs room for `count` rounded up to a multiple of kMostLanes.
#pragma once

#include "core/grid.h"

namespace fieldbake {

/// A one-channel volume at first + i x step, counted in cells from the centre of its first cell.
/// Negative values count as 0.
void sample_line(const Grid& grid, Vec3 first, Vec3 step, int count, float* values);

/// At each distance into a haze whose extinction is sigma x exp(-slope x distance): that extinction, and
/// the share of light that has been lost so far.
void haze_line(double sigma, double slope, const double* distances, int count, double* extinction,
               double* opacity);

}  // namespace fieldbake

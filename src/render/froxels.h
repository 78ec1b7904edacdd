// The frustum grid: sunlight in the endless fog, summed once along columns for all pixels and samples.
#pragma once

#include "core/buffer.h"
#include "core/rect.h"
#include "fog/settings.h"

namespace fieldbake {

struct World;

/// It holds the share of the sunlight that shadows leave, as a mean from the eye to the end of each slice.
/// Each ray multiplies that by its own phase function and opacity, in closed form, so height fog, distance
/// and silhouettes lose nothing to the grid's coarseness.
struct FroxelGrid {
  /// A slice of a row is three planes of colour, and then the count of slices, up to this one, at the end of
  /// which the four columns from here on last agreed.
  static constexpr int kAgreedPlane = 3, kPlanes = 4;

  static bool serves(const World& world);
  static double bytes(const FogSettings& settings);

  /// Columns belong to the whole frame, and only those behind `pixels` are filled.
  FroxelGrid(const World& world, Rect pixels);

  size_t index_of(int row, int slice, int plane) const {
    return ((size_t(row) * slices + slice) * kPlanes + plane) * stride;
  }

  int columns, rows, slices;
  int stride;  ///< of a plane: the columns, and room for a vector
  /// The outermost columns run along the frame's edges, so that its corners are as right as its centre.
  float columns_a_pixel, rows_a_pixel;
  /// Slices are even within about `near` of the camera, and grow in proportion beyond.
  float near, growth;
  std::vector<float> boundaries;  ///< from 0, along the ray
  Buffer<float> cells;
  std::vector<float> filled;  ///< by row and column: the slices before the column's first surface
  std::vector<float> served;  ///< likewise: the least of that among the four columns from here on
};

}  // namespace fieldbake

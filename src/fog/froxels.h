// The frustum grid: sunlight in the endless fog, summed once along columns for all pixels and samples.
#pragma once

#include "camera/camera.h"
#include "core/rect.h"
#include "fog/fog.h"

namespace fieldbake {

struct FroxelReading {
  double distance = 0;  ///< from the camera, up to which the grid serves; the rest is to be marched
  Vec3 mean_glow;       ///< up to there, weighed by how much of it the eye sees
};

/// It holds the glow's mean, not its sum. Each ray multiplies that by its own opacity, in closed form, so
/// height fog, distance and silhouettes lose nothing to the grid's coarseness.
class FroxelGrid {
 public:
  static bool serves(const Fog& fog, const Camera& camera);
  static double bytes(const FogSettings& settings);

  /// Columns belong to the whole frame, and only those behind `pixels` are filled.
  FroxelGrid(const Fog& fog, const Camera& camera, const RenderSettings& render, Rect pixels);

  /// At the last slice boundary within `reach` at which the columns around the pixel agree.
  FroxelReading read(PixelPoint pixel, double reach) const;

 private:
  using Cell = std::array<float, 3>;

  /// Returns how many boundaries lie before the column's first surface.
  int fill_column(const Fog& fog, const Ray& ray, double phase, Cell* cells) const;
  /// The four columns around a pixel are named by the first of them.
  std::array<size_t, 4> columns_around(size_t first) const;
  void find_agreement(size_t first);

  int columns_, rows_, slices_;
  double columns_a_pixel_, rows_a_pixel_;
  std::vector<double> boundaries_;  ///< from 0, along the ray; padded for lanes
  Buffer<Cell> cells_;              ///< for each column, at the far boundary of each slice
  Buffer<uint16_t> agreed_;         ///< likewise: the last boundary so far at which the four columns agree
  std::vector<int> filled_;         ///< for each column
};

/// Where, from 0 to 1, `is_before` turns false.
template <class Test>
double find_shadow_edge(const Test& is_before) {
  double edge = 0.5;
  for (double step = 0.25; step > 0.01; step /= 2) edge += is_before(edge) ? step : -step;
  return edge;
}

}  // namespace fieldbake

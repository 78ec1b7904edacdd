// Follows a wind backwards from many points at once, on lanes.
#pragma once

#include "core/grid.h"
#include "core/narrow.h"

namespace fieldbake {

/// Paths are followed a brick of neighbouring cells at a time: they read the same wind, and end together.
inline constexpr int kBrickCells = 64;
using BrickPoints = std::array<std::array<float, kBrickCells>, 3>;

/// A grid for lanes to read as `sample` does. Points are floats, measured from an anchor in the world.
struct AnchoredGrid {
  const float* values;
  int dimensions, channels;
  bool tiles;
  std::array<int, 3> size;
  std::array<int, 3> world_axis;       ///< that each of its own axes lies along
  std::array<float, 3> scale, offset;  ///< from a point to cells, which run from 0 to `size`

  /// The grid must have fewer than 2^31 values.
  AnchoredGrid(const Grid& grid, Vec3 anchor);
};

/// A wind along the world's axes, four floats to a cell, inside a border of cells that repeat its edge (or
/// the opposite one, if it tiles). The eight cells around any point then lie at the same distances from the
/// first.
struct WindTable {
  /// Up to this many cells on a side, a float holds the place of each centre.
  static constexpr int kLongestSide = 1 << 22;

  Buffer<float> values;
  bool tiles;
  int row = 0, slice = 0;  ///< cells to the next along y and z; 0 at right angles to a 2D wind
  std::array<float, 3> size{1, 1, 1}, scale{}, offset{};  ///< as in AnchoredGrid

  /// With its border, the wind must have fewer than 2^31 cells.
  WindTable(const Grid& wind, Vec3 anchor);
};

struct Upwind {
  AnchoredGrid source;
  WindTable wind;
  FloatBox windy;  ///< a path ends where it leaves this
  int steps;       ///< of the classic Runge-Kutta method
  float dt;        ///< seconds a step
  bool trail;

  // A trail skips whatever can give it nothing larger.
  float peak;                      ///< the source's largest value
  std::vector<FloatBox> in_reach;  ///< [n] holds every point within n steps of a value above 0
  /// For each of the source's cells, the largest value on any half step whose middle lies in it.
  Buffer<float> ceilings;
};

/// For paths of `duration` seconds, whose points are measured from `anchor`. `source` must outlive the
/// result.
Upwind prepare_upwind(const Grid& source, const Grid& wind, Vec3 anchor, double duration, bool trail);

/// Fills `values` with kBrickCells for each of the source's channels in turn.
void follow_upwind(const Upwind& upwind, const BrickPoints& starts, float* values);

}  // namespace fieldbake

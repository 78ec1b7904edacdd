// The one array type: bakes, pictures and images are all grids of float channels.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/vec.h"

namespace fieldbake {

inline constexpr double kMostCells = 2147483648.0;
inline constexpr int kLongestPictureSide = 32768;

/// The world axes that a 2D grid's x and y lie along.
enum class Plane { kXz, kXy };
constexpr auto words(Plane) { return std::array{"xz", "xy"}; }

/// Up to four channels of a grid at one point; those that it lacks are 0.
using GridSample = std::array<double, 4>;

using Cell = std::array<int, 3>;

/// Where a grid's cells are. Samples sit at cell centres.
struct GridLayout {
  int dimensions = 2;
  std::array<int, 3> size{1, 1, 1};  ///< a 2D grid is one cell deep
  int channels = 1;
  Box bounds{{0, 0, 0}, {1, 1, 1}};  ///< along the grid's own axes; z is 0 to 1 in 2D
  Plane plane = Plane::kXz;
  bool tiles = false;       ///< repeats outside its bounds
  GridSample background{};  ///< the value outside its bounds, unless it tiles
  bool is_signed_distance = false;
  bool is_packed = false;  ///< its channels are unrelated numbers, and not the components of a vector

  /// A 2D grid of unit cells.
  static GridLayout image(int width, int height, int channels);

  Vec3 counts() const { return {double(size[0]), double(size[1]), double(size[2])}; }
  size_t cells() const { return size_t(size[0]) * size[1] * size[2]; }
  size_t values() const { return cells() * channels; }
  size_t index(int i, int j, int k = 0) const { return (size_t(k) * size[1] + j) * size[0] + i; }
  Vec3 cell_size() const { return bounds.size() / counts(); }
  /// A cell's centre along the grid's own axes.
  Vec3 centre(int i, int j, int k = 0) const {
    return bounds.min + Vec3{i + 0.5, j + 0.5, k + 0.5} * cell_size();
  }
  Vec3 centre(Cell cell) const { return centre(cell[0], cell[1], cell[2]); }
  /// In 3D these change nothing. A 2D grid lies in its plane through the world's origin, and extends
  /// without end at right angles to it.
  Vec3 world_from_grid(Vec3 p) const;
  Vec3 grid_from_world(Vec3 p) const;
  /// The same for a direction. In 2D that is its part in the plane.
  Vec3 along_grid(Vec3 direction) const { return grid_from_world(direction) - grid_from_world({}); }

  /// The same cells for other values, which have no background, are no distance and are not packed.
  GridLayout with_channels(int count) const;
  bool operator==(const GridLayout&) const = default;
};

struct Grid {
  GridLayout layout;
  Buffer<float> values;            ///< x runs fastest, then y, then z; channels are interleaved
  std::vector<std::string> names;  ///< one for each channel of a picture; a bake has none

  Grid() = default;
  /// The values are left unset.
  explicit Grid(const GridLayout& shape) : layout(shape), values(shape.values()) {}
  Grid(const GridLayout& shape, float fill) : layout(shape), values(shape.values(), fill) {}

  float* at(int i, int j, int k = 0) { return &values[layout.index(i, j, k) * layout.channels]; }
  const float* at(int i, int j, int k = 0) const { return &values[layout.index(i, j, k) * layout.channels]; }
};

using GridPtr = std::shared_ptr<const Grid>;

/// Interpolates linearly at `p`, along the grid's own axes. Past the outermost centres the edge value
/// holds; outside the bounds the result is the background, or repeats if the grid tiles.
GridSample sample(const Grid& grid, Vec3 p);

inline GridSample sample_world(const Grid& grid, Vec3 p) {
  return sample(grid, grid.layout.grid_from_world(p));
}

}  // namespace fieldbake

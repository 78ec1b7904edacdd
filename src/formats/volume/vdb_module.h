// The boundary of the module that links OpenVDB. Loading that library takes longer than most bakes, so it
// is a shared object that is opened on first use. It calls nothing in the program but the callbacks here.
#pragma once

#include <functional>
#include <span>

#include "core/grid.h"

namespace fieldbake {

/// OpenVDB's own words for the classes of grids.
inline constexpr std::string_view kNoClass = "unknown", kLevelSet = "level set", kFogVolume = "fog volume",
                                  kStaggered = "staggered";

/// A grid in a file. Indices are whole numbers, and a voxel's centre is at its index.
struct VdbInput {
  std::string name, value_type, grid_class;
  int channels = 0;           ///< none unless it holds numbers, or vectors of them
  bool is_invariant = false;  ///< its vectors are not meant to turn with the axes
  bool is_linear = true;      ///< its transform is no frustum
  Vec3 background;
  /// The first and last index of the box that fieldbake wrote, or else of the active voxels. It is empty if
  /// there are none.
  Box indices;
  bool records_box = false;
  /// Any thread may call these.
  std::function<Vec3(Vec3 index)> voxel, world_from_index;
};

/// A grid on its way into a file. Cells that hold the layout's background are left out.
struct VdbOutput {
  std::string name;
  std::string_view grid_class;
  GridLayout layout;  ///< of one channel or three
  bool is_vectors = false, as_halves = false;
  /// Stores the rows `begin` to `end`, counted through y and then z.
  std::function<void(size_t begin, size_t end, float* out)> read_rows;
};

/// Both functions throw std::exception with the cause.
struct VdbModule {
  std::string (*write)(std::span<const VdbOutput> grids);
  std::vector<VdbInput> (*read)(std::string_view bytes);
};

}  // namespace fieldbake

// From the sparse voxels of a .vdb, under any linear transform, to a dense grid along the axes.
#pragma once

#include "formats/volume/vdb_module.h"

namespace fieldbake {

class VdbVoxels {
 public:
  /// Throws bad_input if the grid holds no numbers, is a frustum, or has too many cells.
  explicit VdbVoxels(const VdbInput& input);

  /// Around the voxels, or one cell of background if there are none.
  const GridLayout& layout() const { return layout_; }
  /// Voxels that lie along the axes, even mirrored or by quarter turns, are copied. Others are interpolated
  /// linearly. Vectors are stored in the world's axes, so they are never turned.
  Grid dense() const;

 private:
  void place_along_axes(const Box& indices);
  void place_around(const Box& indices);
  Vec3 centred(Vec3 index) const;
  Vec3 interpolated(Vec3 index) const;

  const VdbInput& input_;
  Mat3 steps_;  ///< its rows are the steps in the world from one voxel to the next
  bool is_aligned_ = true;
  GridLayout layout_;
  Vec3 first_index_;  ///< of cell (0, 0, 0)
  Mat3 index_from_cell_;
};

}  // namespace fieldbake

#include "formats/volume/vdb_voxels.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

constexpr Mat3 kAxes;

/// Velocities are often left invariant too, which is the default, so the name must say it as well. Only in
/// fieldbake's own files is that enough.
bool is_packed(const VdbInput& input) {
  constexpr std::array kNames{"cd", "color", "colour"};
  return input.channels == 3 && input.is_invariant &&
         (input.records_box || std::ranges::count(kNames, lowercase(input.name)) > 0);
}

/// Corner 0 is the box's lowest and 7 its highest.
Vec3 corner_of(const Box& box, int corner) {
  return {(corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
          (corner & 4 ? box.max : box.min).z};
}

}  // namespace

VdbVoxels::VdbVoxels(const VdbInput& input) : input_(input) {
  if (input.channels == 0) {
    throw bad_input(
        fmt::format("the grid '{}' holds {}, not numbers or vectors of them", input.name, input.value_type));
  }
  if (!input.is_linear) {
    throw bad_input(fmt::format("the grid '{}' is a frustum; resample it along the axes", input.name));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 step = steps_.rows[axis] =
        input.world_from_index(kAxes.rows[axis]) - input.world_from_index({});
    // A quarter turn that went through floats is off by 1e-7 radians, which changes this cosine by 1e-14.
    is_aligned_ = is_aligned_ && largest(abs(step)) > length(step) * (1 - 1e-12);
  }
  const Box indices = input.indices == Box{} ? Box{{}, {}} : input.indices;
  is_aligned_ ? place_along_axes(indices) : place_around(indices);
  layout_.background = {input.background.x, input.background.y, input.background.z};
  layout_.is_packed = is_packed(input);
  layout_.is_signed_distance = input.grid_class == kLevelSet && input.channels == 1;
}

void VdbVoxels::place_along_axes(const Box& indices) {
  Vec3 counts;
  for (int axis = 0; axis < 3; ++axis) {
    const int along = largest_axis(abs(steps_.rows[axis]));
    const bool is_reversed = steps_.rows[axis][along] < 0;
    counts[along] = indices.size()[axis] + 1;
    first_index_[axis] = (is_reversed ? indices.max : indices.min)[axis];
    index_from_cell_.rows[axis] = is_reversed ? -kAxes.rows[along] : kAxes.rows[along];
  }
  layout_ = layout_from_header(3, counts, input_.channels);
  const Box voxels = indices.grown(0.5);
  layout_.bounds =
      merge(merge(Box{}, input_.world_from_index(voxels.min)), input_.world_from_index(voxels.max));
}

void VdbVoxels::place_around(const Box& indices) {
  Box reach;
  for (int corner = 0; corner < 8; ++corner) {
    reach = merge(reach, input_.world_from_index(corner_of(indices.grown(1), corner)));
  }
  // A step from cell to cell is one voxel long, so that none is passed over.
  const Mat3 index_from_world = inverse(transpose(steps_));
  Vec3 cell, counts;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = 1 / length(index_from_world.column(axis));
    counts[axis] = std::ceil(reach.size()[axis] / cell[axis]);
  }
  layout_ = layout_from_header(3, counts, input_.channels);
  layout_.bounds = Box::around(reach.centre(), counts * cell / 2);
  first_index_ = index_from_world * (layout_.centre(0, 0, 0) - input_.world_from_index({}));
  index_from_cell_ = index_from_world * Mat3::diagonal(cell);
}

/// A staggered grid keeps each component on the voxel's lower face.
Vec3 VdbVoxels::centred(Vec3 index) const {
  Vec3 value = input_.voxel(index);
  if (input_.channels == 1 || input_.grid_class != kStaggered) return value;
  for (int c = 0; c < 3; ++c) value[c] = (value[c] + input_.voxel(index + kAxes.rows[c])[c]) / 2;
  return value;
}

Vec3 VdbVoxels::interpolated(Vec3 index) const {
  const Vec3 low = floor(index), share = index - low;
  const auto along_x = [&](double j, double k) {
    return mix(centred(low + Vec3{0, j, k}), centred(low + Vec3{1, j, k}), share.x);
  };
  const auto along_y = [&](double k) { return mix(along_x(0, k), along_x(1, k), share.y); };
  return mix(along_y(0), along_y(1), share.z);
}

Grid VdbVoxels::dense() const {
  Grid grid(layout_);
  const int nx = layout_.size[0], ny = layout_.size[1];
  parallel_for(size_t(ny) * layout_.size[2], 1 + 16384 / nx, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const int j = int(row % ny), k = int(row / ny);
      for (int i = 0; i < nx; ++i) {
        const Vec3 index = first_index_ + index_from_cell_ * Vec3{double(i), double(j), double(k)};
        const Vec3 value = is_aligned_ ? centred(index) : interpolated(index);
        for (int c = 0; c < layout_.channels; ++c) grid.at(i, j, k)[c] = float(value[c]);
      }
    }
  });
  return grid;
}

}  // namespace fieldbake

#include "formats/volume/atlas.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

/// Calls `visit(row of the volume, offset of that row in the atlas's values)` for every row.
void for_each_row(const GridLayout& volume, const GridLayout& atlas,
                  FunctionRef<void(size_t, size_t)> visit) {
  const int width = volume.size[0], height = volume.size[1], columns = atlas.size[0] / width;
  parallel_for(size_t(height) * volume.size[2], 1 + 65536 / width, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const int j = int(row % height), k = int(row / height);
      visit(row, atlas.index(k % columns * width, k / columns * height + j) * atlas.channels);
    }
  });
}

}  // namespace

std::array<int, 2> atlas_shape(int tiles, std::optional<int> columns) {
  if (columns) {
    if (*columns < 1 || tiles % *columns != 0) {
      throw bad_input(
          fmt::format("'columns: {}' does not divide the atlas's {} tiles, and engines count blank "
                      "tiles too; {} would",
                      *columns, tiles, atlas_shape(tiles, {})[0]));
    }
    return {*columns, tiles / *columns};
  }
  int rows = std::max(1, int(std::sqrt(double(tiles))));
  while (tiles % rows != 0) --rows;
  return {tiles / rows, rows};
}

GridLayout atlas_layout(const GridLayout& volume, std::optional<int> columns) {
  const auto [across, down] = atlas_shape(volume.size[2], columns);
  const int64_t width = int64_t(across) * volume.size[0], height = int64_t(down) * volume.size[1];
  check_picture_size(width, height);
  GridLayout atlas = GridLayout::image(int(width), int(height), volume.channels);
  atlas.is_packed = volume.is_packed;
  return atlas;
}

Grid pack_atlas(const OrientedGrid& volume, std::optional<int> columns) {
  Grid atlas(atlas_layout(volume.layout(), columns));
  for_each_row(volume.layout(), atlas.layout, [&](size_t row, size_t offset) {
    volume.read_rows(row, row + 1, atlas.layout.channels, &atlas.values[offset]);
  });
  return atlas;
}

GridLayout padded(GridLayout frame, int padding) {
  for (const int axis : {0, 1}) frame.size[axis] += 2 * padding;
  return frame;
}

Grid pack_flipbook(const std::vector<GridPtr>& frames, std::optional<int> columns, int padding) {
  const GridLayout& first = frames.front()->layout;
  for (const GridPtr& frame : frames) {
    if (frame->layout.dimensions != 2) throw bad_input("a flipbook needs a picture or a 2D bake");
    if (frame->layout.size != first.size || frame->layout.channels != first.channels) {
      throw bad_input("the frames of a flipbook must all have one size");
    }
  }
  GridLayout stack = padded(first, padding);
  stack.size[2] = int(frames.size());
  Grid atlas(atlas_layout(stack, columns));
  atlas.names = frames.front()->names;
  for_each_row(stack, atlas.layout, [&](size_t row, size_t offset) {
    const Grid& frame = *frames[row / stack.size[1]];
    const int width = first.size[0], y = std::clamp(int(row % stack.size[1]) - padding, 0, first.size[1] - 1);
    float* out = &atlas.values[offset];
    for (int i = 0; i < padding; ++i) out = std::copy_n(frame.at(0, y), first.channels, out);
    out = std::copy_n(frame.at(0, y), size_t(width) * first.channels, out);
    for (int i = 0; i < padding; ++i) out = std::copy_n(frame.at(width - 1, y), first.channels, out);
  });
  return atlas;
}

Grid unpack_atlas(const Grid& atlas, std::array<int, 3> size, std::optional<int> columns) {
  const int width = atlas.layout.size[0], height = atlas.layout.size[1];
  const int across = columns.value_or(width / size[0]), down = height / size[1];
  if (int64_t(across) * size[0] != width || down * size[1] != height || int64_t(across) * down != size[2]) {
    throw bad_input(fmt::format("the picture is {} x {}, which is not an atlas of {} slices of {} x {}{}",
                                width, height, size[2], size[0], size[1],
                                columns ? fmt::format(" in {} columns", across) : ""));
  }
  Grid volume(GridLayout{.dimensions = 3, .size = size, .channels = atlas.layout.channels});
  volume.layout.bounds.max = volume.layout.counts();
  const size_t row_size = size_t(size[0]) * volume.layout.channels;
  for_each_row(volume.layout, atlas.layout, [&](size_t row, size_t offset) {
    std::copy_n(&atlas.values[offset], row_size, &volume.values[row * row_size]);
  });
  return volume;
}

}  // namespace fieldbake

#include "fog/empty_space.h"

#include "core/parallel.h"

namespace fieldbake {
namespace {

/// Longer strides would save little more.
constexpr int kMostClearance = 8;

/// The chessboard distance is separable: this takes one more axis into it.
void spread_along(std::vector<float>& clearances, int count, size_t stride) {
  const std::vector<float> before = clearances;
  parallel_for(before.size(), 32768, [&](size_t begin, size_t end) {
    for (size_t block = begin; block < end; ++block) {
      const int at = int(block / stride % count);
      float& least = clearances[block];
      for (int away = 1; float(away) < least; ++away) {
        if (at >= away) least = std::min(least, std::max(float(away), before[block - away * stride]));
        if (at + away < count) least = std::min(least, std::max(float(away), before[block + away * stride]));
      }
    }
  });
}

}  // namespace

EmptySpace::EmptySpace(const Grid& grid) {
  const GridLayout& layout = grid.layout;
  for (int axis = 0; axis < 3; ++axis) blocks[axis] = (layout.size[axis] + kBlockSide - 1) / kBlockSide;
  clearances.assign(size_t(blocks[0]) * blocks[1] * blocks[2], kMostClearance);

  std::vector<Box> filled_cells(blocks[2]);
  std::vector<float> peaks(blocks[2]);
  parallel_for(layout.size[2], kBlockSide, [&](size_t begin, size_t end) {
    const size_t slab = begin / kBlockSide;
    for (int k = int(begin); k < int(end); ++k) {
      for (int j = 0; j < layout.size[1]; ++j) {
        const float* row = grid.at(0, j, k);
        float* row_clearances = &clearances[(slab * blocks[1] + j / kBlockSide) * blocks[0]];
        int first = layout.size[0], last = -1;
        float most = peaks[slab];
        for (int i = 0; i < layout.size[0]; ++i) {
          if (!(row[i] > 0)) continue;
          row_clearances[i / kBlockSide] = 0;
          first = std::min(first, last = i);
          most = std::max(most, row[i]);
        }
        if (last < 0) continue;
        peaks[slab] = most;
        filled_cells[slab] =
            merge(filled_cells[slab], Box{layout.centre(first, j, k), layout.centre(last, j, k)});
      }
    }
  });

  for (const Box& box : filled_cells) filled = merge(filled, box);
  filled = {filled.min - layout.cell_size(), filled.max + layout.cell_size()};
  reaches_bounds = !layout.bounds.contains(filled.min) || !layout.bounds.contains(filled.max);
  filled = {max(filled.min, layout.bounds.min), min(filled.max, layout.bounds.max)};
  peak = std::ranges::max(peaks);
  size_t stride = 1;
  for (const int count : blocks) {
    spread_along(clearances, count, stride);
    stride *= count;
  }
}

}  // namespace fieldbake

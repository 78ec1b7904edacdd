#include "bake/noise/block.h"

#include "core/parallel.h"

namespace fieldbake {

std::vector<double> Block::centres(const GridLayout& layout, int axis, int margin) const {
  const double cell = layout.cell_size()[axis];
  std::vector<double> result(size[axis] + 2 * margin);
  const int64_t count = layout.size[axis];
  int64_t index = first[axis] - margin;
  for (double& centre : result) {
    centre = (double(layout.tiles && margin > 0 ? (index + count) % count : index) + 0.5) * cell;
    ++index;
  }
  return result;
}

void for_each_block(const GridLayout& layout, Progress progress, FunctionRef<void(const Block&)> visit) {
  sum_over_blocks(layout, progress, [&](const Block& block) {
    visit(block);
    return 0.0;
  });
}

double sum_over_blocks(const GridLayout& layout, Progress progress, FunctionRef<double(const Block&)> term) {
  const auto along = [&](int axis) { return size_t(layout.size[axis] - 1) / Block::kLargest[axis] + 1; };
  return parallel_sum(along(0) * along(1) * along(2), 1, [&](size_t index, size_t) {
    Block block{};
    for (int axis = 0; axis < 3; index /= along(axis++)) {
      block.first[axis] = int(index % along(axis)) * Block::kLargest[axis];
      block.size[axis] = std::min(Block::kLargest[axis], layout.size[axis] - block.first[axis]);
    }
    const double value = term(block);
    progress.advance(double(block.size[0] * block.size[1] * block.size[2]) / double(layout.cells()));
    return value;
  });
}

}  // namespace fieldbake

#include "core/bvh.h"

#include <numeric>

namespace fieldbake {
namespace {

/// Halves the node at its median along its widest spread of centres.
void split(Bvh& bvh, uint32_t index, std::span<const Box> boxes, uint32_t leaf_size) {
  const auto [first, count] = std::pair(bvh.nodes[index].first, bvh.nodes[index].count);
  const std::span items(&bvh.items[first], count);
  Box centres;
  for (const uint32_t item : items) {
    bvh.nodes[index].bounds = merge(bvh.nodes[index].bounds, boxes[item]);
    centres = merge(centres, boxes[item].centre());
  }
  if (count <= leaf_size) return std::sort(items.begin(), items.end());

  const int axis = largest_axis(centres.size());
  const uint32_t half = count / 2, lower = bvh.nodes.size();
  std::ranges::nth_element(items, items.begin() + half, {},
                           [&](uint32_t item) { return std::pair(boxes[item].centre()[axis], item); });
  bvh.nodes[index] = {bvh.nodes[index].bounds, lower, 0, axis};
  bvh.nodes.push_back({{}, first, half});
  bvh.nodes.push_back({{}, first + half, count - half});
  split(bvh, lower, boxes, leaf_size);
  split(bvh, lower + 1, boxes, leaf_size);
}

}  // namespace

Bvh::Bvh(std::span<const Box> boxes, uint32_t leaf_size) : items(boxes.size()) {
  if (boxes.empty()) return;
  std::iota(items.begin(), items.end(), 0);
  nodes.push_back({{}, 0, uint32_t(boxes.size())});
  split(*this, 0, boxes, leaf_size);
}

}  // namespace fieldbake

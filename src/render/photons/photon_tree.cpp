#include "render/photons/photon_tree.h"

namespace fieldbake {
namespace {

struct Item {
  std::array<float, 6> place;
  uint32_t record;
  int kind;
};

size_t widest_axis(std::span<const Item> items) {
  std::array low = items.front().place, high = low;
  for (const Item& item : items) {
#pragma GCC unroll 6
    for (size_t axis = 0; axis < low.size(); ++axis) {
      low[axis] = std::min(low[axis], item.place[axis]);
      high[axis] = std::max(high[axis], item.place[axis]);
    }
  }
  for (size_t axis = 0; axis < low.size(); ++axis) high[axis] -= low[axis];
  return std::ranges::max_element(high) - high.begin();
}

/// It cuts at powers of two, so that every node's records are a run.
void arrange(std::span<Item> items) {
  constexpr size_t kForOneThread = 8192;
  if (items.size() <= kBranching) {
    std::ranges::sort(items, {}, &Item::record);
    return;
  }
  const size_t lower = std::bit_floor(items.size() - 1);
  std::ranges::nth_element(items, items.begin() + ptrdiff_t(lower), {},
                           [axis = widest_axis(items)](const Item& item) {
                             return std::tuple(item.kind, item.place[axis], item.record);
                           });
  const auto arrange_half = [&](size_t half, size_t) {
    arrange(half == 0 ? items.first(lower) : items.subspan(lower));
  };
  if (items.size() > kForOneThread) return parallel_for(2, 1, arrange_half);
  for (const size_t half : {0, 1}) arrange_half(half, 0);
}

}  // namespace

std::vector<uint32_t> order_by_place(std::span<const PhotonBounds> bounds,
                                     int (*class_of)(const PhotonBounds&)) {
  Buffer<Item> items(bounds.size());
  for (uint32_t i = 0; i < bounds.size(); ++i) {
    const Float3 &a = bounds[i][0].vector, &b = bounds[i][1].vector;
    items[i] = {{a[0], a[1], a[2], b[0], b[1], b[2]}, i, class_of(bounds[i])};
  }
  arrange(items);
  std::vector<uint32_t> order(items.size());
  std::ranges::transform(items, order.begin(), &Item::record);
  return order;
}

}  // namespace fieldbake

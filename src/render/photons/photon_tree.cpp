#include "render/photons/photon_tree.h"

#include "core/parallel.h"

namespace fieldbake {
namespace {

struct Item {
  std::array<float, 6> place;
  uint32_t record;
};

struct Builder {
  std::span<Item> items;
  std::span<PhotonNode> nodes;
  FunctionRef<PhotonBounds(size_t, std::span<const uint32_t>)> fill;
  FunctionRef<PhotonBounds(const PhotonBounds&, const PhotonBounds&)> join;

  /// Over the leaves from `first` up to `last`.
  void build(size_t node, size_t first, size_t last) const {
    const std::span own =
        items.subspan(first * kLeafSize, std::min(last * kLeafSize, items.size()) - first * kLeafSize);
    const auto after = int32_t(node + 2 * (last - first) - 1);
    if (last - first == 1) {
      std::array<uint32_t, kLeafSize> records{};
      std::ranges::transform(own, records.begin(), &Item::record);
      std::ranges::sort(std::span(records).first(own.size()));
      nodes[node] = {fill(first, std::span(records).first(own.size())), after, int32_t(first)};
      return;
    }
    const size_t middle = (first + last) / 2, upper = node + 2 * (middle - first);
    std::ranges::nth_element(
        own, own.begin() + ptrdiff_t((middle - first) * kLeafSize), {},
        [axis = widest_axis(own)](const Item& item) { return std::pair(item.place[axis], item.record); });
    const auto build_half = [&](size_t half, size_t) {
      half == 0 ? build(node + 1, first, middle) : build(upper, middle, last);
    };
    if (last - first > 512) {
      parallel_for(2, 1, build_half);
    } else {
      for (const size_t half : {0, 1}) build_half(half, 0);
    }
    nodes[node] = {join(nodes[node + 1].bounds, nodes[upper].bounds), after, int32_t(first)};
  }

  static size_t widest_axis(std::span<const Item> own) {
    std::array low = own.front().place, high = low;
    for (const Item& item : own) {
#pragma GCC unroll 6
      for (size_t axis = 0; axis < low.size(); ++axis) {
        low[axis] = std::min(low[axis], item.place[axis]);
        high[axis] = std::max(high[axis], item.place[axis]);
      }
    }
    for (size_t axis = 0; axis < low.size(); ++axis) high[axis] -= low[axis];
    return std::ranges::max_element(high) - high.begin();
  }
};

}  // namespace

Buffer<PhotonNode> build_photon_tree(
    size_t records, FunctionRef<std::array<Float3, 2>(size_t)> places,
    FunctionRef<PhotonBounds(size_t, std::span<const uint32_t>)> fill,
    FunctionRef<PhotonBounds(const PhotonBounds&, const PhotonBounds&)> join) {
  if (records == 0) return {};
  Buffer<Item> items(records);
  for (uint32_t i = 0; i < records; ++i) {
    const auto [a, b] = places(i);
    items[i] = {{a[0], a[1], a[2], b[0], b[1], b[2]}, i};
  }
  const size_t leaves = (records + kLeafSize - 1) / kLeafSize;
  Buffer<PhotonNode> nodes(2 * leaves - 1);
  Builder{items, nodes, fill, join}.build(0, 0, leaves);
  return nodes;
}

}  // namespace fieldbake

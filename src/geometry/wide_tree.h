// A tree of boxes with eight children a node, stored so that a vector can test all eight at once.
#pragma once

#include <span>

#include "core/buffer.h"
#include "core/callables.h"
#include "core/narrow.h"

namespace fieldbake {

inline constexpr int kTreeWidth = 8;

struct alignas(32) WideNode {
  using Octet = std::array<float, kTreeWidth>;

  std::array<Octet, 3> low, high;  ///< along each axis
  /// A node's index, or the complement of a leaf's.
  std::array<int32_t, kTreeWidth> child;
  /// For each octant of directions, the children from near to far, four bits each.
  std::array<uint32_t, 8> order;
  int count;
};

struct WideTree {
  /// No path from the root is longer.
  static constexpr int kDeepest = 48;

  Buffer<WideNode> nodes;  ///< the root first; none if there are no items
  FloatBox bounds{};

  WideTree() = default;
  /// Embree builds it, so its shape depends on the CPU, and must decide nothing. `add_leaf` is given up to
  /// `leaf_size` items, and returns a number for them.
  WideTree(size_t items, FunctionRef<FloatBox(uint32_t)> bounds_of, int leaf_size,
           FunctionRef<int32_t(std::span<const uint32_t>)> add_leaf);
};

/// Holds the box, whatever a ray's test of it rounds.
FloatBox padded(const Box& box);

}  // namespace fieldbake

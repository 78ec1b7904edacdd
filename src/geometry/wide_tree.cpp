#include "geometry/wide_tree.h"

#include <rtcore.h>

#include <numeric>

#include "core/error.h"

namespace fieldbake {
namespace {

/// What Embree builds, in memory of its own.
struct Draft {
  unsigned count;
  bool is_leaf;
};
struct DraftLeaf : Draft {
  std::array<uint32_t, kTreeWidth> items;
};
struct DraftBranch : Draft {
  std::array<const Draft*, kTreeWidth> children;
  std::array<FloatBox, kTreeWidth> boxes;
};

template <class Node>
Node* allocate(RTCThreadLocalAllocator allocator, size_t count) {
  auto* node = new (rtcThreadLocalAlloc(allocator, sizeof(Node), alignof(Node))) Node;
  node->count = unsigned(count);
  node->is_leaf = std::is_same_v<Node, DraftLeaf>;
  return node;
}

RTCDevice device() {
  static RTCDeviceTy* const kDevice = rtcNewDevice("hugepages=0");
  if (!kDevice) throw failure("Embree cannot start on this CPU");
  return kDevice;
}

const Draft* draft_tree(RTCBVH bvh, std::span<RTCBuildPrimitive> primitives, int leaf_size) {
  RTCBuildArguments arguments = rtcDefaultBuildArguments();
  arguments.maxBranchingFactor = kTreeWidth;
  arguments.maxDepth = WideTree::kDeepest;
  arguments.sahBlockSize = arguments.minLeafSize = arguments.maxLeafSize = leaf_size;
  arguments.bvh = bvh;
  arguments.primitives = primitives.data();
  arguments.primitiveCount = arguments.primitiveArrayCapacity = primitives.size();
  arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned count, void*) -> void* {
    return allocate<DraftBranch>(allocator, count);
  };
  arguments.setNodeChildren = [](void* node, void** children, unsigned count, void*) {
    for (unsigned i = 0; i < count; ++i)
      static_cast<DraftBranch*>(node)->children[i] = static_cast<const Draft*>(children[i]);
  };
  arguments.setNodeBounds = [](void* node, const RTCBounds** bounds, unsigned count, void*) {
    for (unsigned i = 0; i < count; ++i) {
      const RTCBounds& box = *bounds[i];
      static_cast<DraftBranch*>(node)->boxes[i] = {{box.lower_x, box.lower_y, box.lower_z},
                                                   {box.upper_x, box.upper_y, box.upper_z}};
    }
  };
  arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* items, size_t count,
                            void*) -> void* {
    auto* leaf = allocate<DraftLeaf>(allocator, count);
    for (size_t i = 0; i < count; ++i) leaf->items[i] = items[i].primID;
    return leaf;
  };
  const auto* root = static_cast<const Draft*>(rtcBuildBVH(&arguments));
  if (!root) throw failure("out of memory while indexing the scene's geometry");
  return root;
}

/// Bit i of an octant is set where directions fall along axis i.
void order_children(std::span<const FloatBox> boxes, WideNode& node) {
  for (size_t octant = 0; octant < 4; ++octant) {
    std::array<std::pair<float, uint32_t>, kTreeWidth> along{};
    for (uint32_t slot = 0; slot < boxes.size(); ++slot) {
      along[slot].second = slot;
      for (int axis = 0; axis < 3; ++axis)
        along[slot].first += (boxes[slot].low[axis] + boxes[slot].high[axis]) * (octant >> axis & 1 ? -1 : 1);
    }
    std::ranges::sort(std::span(along).first(boxes.size()));
    for (size_t i = 0; i < boxes.size(); ++i) {
      node.order[octant] |= along[i].second << 4 * i;
      node.order[7 - octant] |= along[boxes.size() - 1 - i].second << 4 * i;
    }
  }
}

int32_t flatten(const Draft& draft, Buffer<WideNode>& nodes,
                FunctionRef<int32_t(std::span<const uint32_t>)> add_leaf) {
  if (draft.is_leaf)
    return ~add_leaf(std::span(static_cast<const DraftLeaf&>(draft).items).first(draft.count));
  const auto& branch = static_cast<const DraftBranch&>(draft);
  const size_t index = nodes.size();
  nodes.emplace_back();
  WideNode node{.count = int(branch.count)};
  for (unsigned slot = 0; slot < branch.count; ++slot) {
    for (int axis = 0; axis < 3; ++axis) {
      node.low[axis][slot] = branch.boxes[slot].low[axis];
      node.high[axis][slot] = branch.boxes[slot].high[axis];
    }
    node.child[slot] = flatten(*branch.children[slot], nodes, add_leaf);
  }
  order_children(std::span(branch.boxes).first(branch.count), node);
  nodes[index] = node;
  return int32_t(index);
}

}  // namespace

WideTree::WideTree(size_t items, FunctionRef<FloatBox(uint32_t)> bounds_of, int leaf_size,
                   FunctionRef<int32_t(std::span<const uint32_t>)> add_leaf) {
  if (items == 0) return;
  Buffer<RTCBuildPrimitive> primitives(items);
  bounds = bounds_of(0);
  for (uint32_t i = 0; i < items; ++i) {
    const auto [low, high] = bounds_of(i);
    primitives[i] = {low[0], low[1], low[2], 0, high[0], high[1], high[2], i};
    for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = std::min(bounds.low[axis], low[axis]);
      bounds.high[axis] = std::max(bounds.high[axis], high[axis]);
    }
  }
  const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> bvh(rtcNewBVH(device()), rtcReleaseBVH);
  const Draft* root = draft_tree(bvh.get(), primitives, leaf_size);
  const DraftBranch lone{{1, false}, {root}, {bounds}};
  flatten(root->is_leaf ? lone : *root, nodes, add_leaf);
}

FloatBox padded(const Box& box) {
  constexpr double kRounding = 2e-6, kWidest = 1e18;  // Embree takes nothing wider
  const Vec3 pad = (max(abs(box.min), abs(box.max)) + Vec3::all(largest(box.size()))) * kRounding;
  const auto within_limits = [](Vec3 p) {
    return narrow(min(max(p, Vec3::all(-kWidest)), Vec3::all(kWidest)));
  };
  return {within_limits(box.min - pad), within_limits(box.max + pad)};
}

}  // namespace fieldbake

// A tree of boxes, for finding the few things near a ray or a point among many.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"

namespace fieldbake {

struct Bvh {
  /// No path from the root is longer, so a walk's stack needs no more.
  static constexpr int kDeepest = 64;

  struct Node {
    Box bounds;
    uint32_t first = 0;  ///< a leaf's first place in `items`; or a branch's lower child, with the upper next
    uint32_t count = 0;  ///< 0 for a branch
    int axis = 0;        ///< along which a branch was split
  };

  std::vector<Node> nodes;      ///< the root first; none if there are no boxes
  std::vector<uint32_t> items;  ///< indices of the boxes, ascending within a leaf

  Bvh() = default;
  Bvh(std::span<const Box> boxes, uint32_t leaf_size);

  /// Calls `visit(item)` in each leaf that `enters(bounds)` leads to, until it returns true.
  template <class Enters, class Visit>
  bool walk(const Enters& enters, const Visit& visit) const {
    std::array<uint32_t, kDeepest> stack;
    int depth = 0;
    if (!nodes.empty()) stack[depth++] = 0;
    while (depth > 0) {
      const Node& node = nodes[stack[--depth]];
      if (!enters(node.bounds)) continue;
      if (node.count == 0) {
        stack[depth++] = node.first + 1;
        stack[depth++] = node.first;
      }
      for (uint32_t i = 0; i < node.count; ++i) {
        if (visit(items[node.first + i])) return true;
      }
    }
    return false;
  }
};

/// The distances between which a ray is within something; empty if `first` is past `last`.
struct Span {
  double first, last;

  bool empty() const { return !(first <= last); }
};

/// A ray made ready for many box tests.
class SlabRay {
 public:
  explicit SlabRay(const Ray& ray)
      : origin_(ray.origin),
        inverse_{invert(ray.direction.x), invert(ray.direction.y), invert(ray.direction.z)} {}

  /// The part of `within` that lies in the box.
  [[gnu::always_inline]] Span clip(const Box& box, Span within) const {
    const Vec3 a = (box.min - origin_) * inverse_, b = (box.max - origin_) * inverse_;
    return {std::max(within.first, largest(min(a, b))), std::min(within.last, smallest(max(a, b)))};
  }

 private:
  /// Finite, so that a ray in the plane of a face makes no NaN.
  static double invert(double x) { return 1 / (std::abs(x) < 1e-150 ? 1e-150 : x); }

  Vec3 origin_, inverse_;
};

/// Where the line through `ray` is within 1 of the origin. The direction may have any length.
inline Span unit_ball_span(const Ray& ray) {
  const double speed2 = dot(ray.direction, ray.direction);
  if (speed2 == 0) return dot(ray.origin, ray.origin) <= 1 ? Span{-kInfinity, kInfinity} : Span{1, 0};
  // From the closest point, which keeps its digits however far away the ray starts.
  const double inverse = 1 / speed2, middle = -dot(ray.origin, ray.direction) * inverse;
  const double room = 1 - dot(ray.at(middle), ray.at(middle));
  if (room < 0) return {1, 0};
  const double half = std::sqrt(room * inverse);
  return {middle - half, middle + half};
}

}  // namespace fieldbake

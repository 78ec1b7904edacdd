// Rays down a wide tree: together while they keep company, and each alone once they have parted.

/// Vectors across a node's children or a leaf's triangles, for one ray.
namespace eight {
inline constexpr int kLaneLimit = kTreeWidth;
#include "simd/lanes.inl"
}  // namespace eight

/// A ray made ready for box tests. `Vector` holds a ray in each lane, or one ray in all of them.
template <class Vector>
struct SlabRays {
  Vector low_origin, high_origin;  ///< each moved so that the box seems larger by the margin
  Vector inverse;

  /// Sets `entry` where the box is met within `reach`.
  template <class Number>
  HWY_INLINE auto meet(const Vector& low, const Vector& high, Number reach, Number& entry) const {
    const Vector a = (low - low_origin) * inverse, b = (high - high_origin) * inverse;
    entry = max(largest(min(a, b)), 0.0F);
    return entry <= min(smallest(max(a, b)), reach);
  }
};

HWY_INLINE eight::Floats3 load_eight(const std::array<WideNode::Octet, 3>& octets, int first) {
  return {eight::Floats::load(&octets[0][first]), eight::Floats::load(&octets[1][first]),
          eight::Floats::load(&octets[2][first])};
}

/// A `Visitor` has a `Spilled<float> reach`, which it may shorten, or make negative to end a ray's walk. It
/// takes leaves by `visit(leaf, Where)` and `visit_alone(leaf, lane)`.
template <class Visitor>
class TreeWalk {
 public:
  HWY_INLINE TreeWalk(const WideTree& tree, const Floats3& origin, const Floats3& direction,
                      const Floats3& margin, Visitor& visitor)
      : tree_(tree), visitor_(visitor) {
    const Floats3 slack = margin + abs(origin) * 1e-6F;
    rays_ = {origin + slack, origin - slack, finite_inverse(direction)};
  }

  HWY_INLINE void run(Where lanes) {
    Floats entry;
    lanes = lanes & rays_.meet(Floats3::splat(tree_.bounds.low), Floats3::splat(tree_.bounds.high),
                               visitor_.reach.lanes(), entry);
    if (none(lanes)) return;
    for (int axis = 0; axis < 3; ++axis) falling_[axis] = to_bits(rays_.inverse[axis] < 0);
    is_deep_ = tree_.nodes.size() > kShallowNodes;
    if (is_deep_) bound_packet(lanes);
    together(0, lanes);
  }

 private:
  /// In a smaller tree, it is quicker for all rays to test all children.
  static constexpr size_t kShallowNodes = 12;
  static constexpr int kFewestTogether = std::max(Floats::kCount / 4, 1) + 1;

  int octant_of(int lane) const {
    return int((falling_[0] >> lane & 1) | (falling_[1] >> lane & 1) << 1 | (falling_[2] >> lane & 1) << 2);
  }

  /// Interval arithmetic over rays of one octant (Boulos et al., 2006) culls eight children at once.
  HWY_INLINE void bound_packet(Where lanes) {
    const uint32_t bits = to_bits(lanes);
    is_bounded_ =
        std::ranges::all_of(falling_, [&](uint32_t f) { return (f & bits) == 0 || (f & bits) == bits; });
    if (!is_bounded_) return;
    for (int axis = 0; axis < 3; ++axis) {
      packet_[axis] = {most_among(lanes, rays_.low_origin[axis]), least_among(lanes, rays_.high_origin[axis]),
                       least_among(lanes, rays_.inverse[axis]), most_among(lanes, rays_.inverse[axis])};
    }
  }

  /// The children that some ray of the packet may meet, as bits.
  HWY_INLINE uint32_t candidates(const WideNode& node) const {
    uint32_t bits = 0;
    for (int first = 0; first < kTreeWidth; first += eight::Floats::kCount) {
      eight::Floats entry = 0.0F, exit = kEndless;
      for (int axis = 0; axis < 3; ++axis) {
        const auto [low_origin, high_origin, least_inverse, most_inverse] = packet_[axis];
        const eight::Floats low = eight::Floats::load(&node.low[axis][first]) - low_origin;
        const eight::Floats high = eight::Floats::load(&node.high[axis][first]) - high_origin;
        const eight::Floats near = most_inverse < 0 ? high : low, far = most_inverse < 0 ? low : high;
        entry = max(entry, min(near * least_inverse, near * most_inverse));
        exit = min(exit, max(far * least_inverse, far * most_inverse));
      }
      bits |= to_bits(entry <= exit) << first;
    }
    return bits;
  }

  /// Takes the other slots out of an order, with no branch to mispredict.
  static HWY_INLINE void keep_only(uint32_t slots, uint32_t& order, int& count) {
    slots &= (1U << count) - 1;
    uint32_t kept = 0;
#pragma GCC unroll 8
    for (int i = kTreeWidth - 1; i >= 0; --i) {
      const uint32_t slot = order >> 4 * i & 15;
      kept = i < count && (slots >> slot & 1) != 0 ? kept << 4 | slot : kept;
    }
    order = kept;
    count = std::popcount(slots);
  }

  HWY_NOINLINE void together(int32_t index, const Where& lanes) {
    const uint32_t bits = to_bits(lanes);
    if (is_deep_ && std::popcount(bits) < (is_bounded_ ? kFewestTogether : 2 * kFewestTogether))
      return for_each_lane(lanes, [&](int lane) HWY_ATTR { alone(index, lane); });
    const WideNode& node = tree_.nodes[index];
    uint32_t order = node.order[octant_of(std::countr_zero(bits))];
    int count = node.count;
    if (is_bounded_) keep_only(candidates(node), order, count);
    for (; count > 0; --count, order >>= 4) {
      const uint32_t slot = order & 15;
      Floats entry;
      const Where meeting = lanes & rays_.meet({node.low[0][slot], node.low[1][slot], node.low[2][slot]},
                                               {node.high[0][slot], node.high[1][slot], node.high[2][slot]},
                                               visitor_.reach.lanes(), entry);
      if (none(meeting)) continue;
      if (node.child[slot] < 0) {
        visitor_.visit(~node.child[slot], meeting);
      } else {
        together(node.child[slot], meeting);
      }
    }
  }

  HWY_NOINLINE void alone(int32_t root, int lane) {
    const auto of_lane = [&](const Floats3& v) HWY_ATTR { return eight::Floats3::splat(Spilled3(v)[lane]); };
    const SlabRays<eight::Floats3> ray{of_lane(rays_.low_origin), of_lane(rays_.high_origin),
                                       of_lane(rays_.inverse)};
    const float& reach = visitor_.reach[lane];
    struct Waiting {
      int32_t child;
      float entry;
    };
    std::array<Waiting, WideTree::kDeepest * kTreeWidth> stack;
    int depth = 0;
    for (stack[depth++] = {root, 0}; depth > 0;) {
      const Waiting next = stack[--depth];
      if (next.entry > reach) continue;
      if (next.child < 0) {
        visitor_.visit_alone(~next.child, lane);
        continue;
      }
      const WideNode& node = tree_.nodes[next.child];
      alignas(32) WideNode::Octet entries;
      uint32_t met = 0;
      for (int first = 0; first < kTreeWidth; first += eight::Floats::kCount) {
        eight::Floats entry;
        met |= to_bits(ray.meet(load_eight(node.low, first), load_eight(node.high, first),
                                eight::Floats(reach), entry))
               << first;
        entry.store(&entries[first]);
      }
      const int bottom = depth;
      for (met &= (1U << node.count) - 1; met != 0; met &= met - 1) {
        const int slot = std::countr_zero(met);
        int at = depth++;
        for (; at > bottom && stack[at - 1].entry < entries[slot]; --at) stack[at] = stack[at - 1];
        stack[at] = {node.child[slot], entries[slot]};
      }
    }
  }

  struct AxisBounds {
    float low_origin, high_origin, least_inverse, most_inverse;
  };

  const WideTree& tree_;
  Visitor& visitor_;
  SlabRays<Floats3> rays_;
  std::array<uint32_t, 3> falling_{};  ///< along each axis, the lanes whose direction is negative
  std::array<AxisBounds, 3> packet_{};
  bool is_deep_ = false, is_bounded_ = false;
};

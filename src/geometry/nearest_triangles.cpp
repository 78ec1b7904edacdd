#include "geometry/nearest_triangles.h"

#include <bit>

#include "core/buffer.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

/// Bounds the error of a distance here, as a share of the mesh's size plus the point's distance from it.
constexpr float kRounding = 5e-7F;

HWY_INLINE Floats distance2(const NearestTree::Node& box, const Floats3& p) {
  const auto gap = [&](int axis) HWY_ATTR { return p[axis] - clamp(p[axis], box.min[axis], box.max[axis]); };
  const Floats3 away{gap(0), gap(1), gap(2)};
  return dot(away, away);
}

/// A point counts as over the face only if it is `margin` within every edge, since rounding could else put it
/// over the line that a sliver's tip points along.
HWY_INLINE Floats distance2(const NearestTree::Triangle& triangle, const Floats3& p, Floats margin) {
  const Floats3 q = p - Floats3::splat(triangle.origin);
  const auto along = [&](int axis) HWY_ATTR { return dot(q, Floats3::splat(triangle.axes[axis])); };
  const Floats x = along(0), y = along(1), height = along(2), past_base = x - triangle.lengths[0];
  const auto [ex, ey] = triangle.slants[0];
  const auto [fx, fy] = triangle.slants[1];
  const Floats within_e = y * ex - past_base * ey, within_f = x * fy - y * fx;
  const auto to_edge = [&](int edge, Floats ahead, Floats aside) HWY_ATTR {
    const Floats beyond = ahead - clamp(ahead, 0, triangle.lengths[edge]);
    return beyond * beyond + aside * aside;
  };
  const Floats to_outline = min(min(to_edge(0, x, y), to_edge(1, past_base * ex + y * ey, within_e)),
                                to_edge(2, x * fx + y * fy, within_f));
  return height * height + zero_unless(min(min(y, within_e), within_f) <= margin, to_outline);
}

/// Searches for a vector of points at a time.
class PacketSearch {
 public:
  explicit PacketSearch(const NearestTree& tree) : tree_(tree) {}

  /// `first` is the number of the first of these points.
  void search(std::span<const Vec3> points, uint32_t first, std::vector<Candidate>& candidates) {
    std::array<std::array<float, Floats::kCount>, 3> axes;
    for (size_t lane = 0; lane < Floats::kCount; ++lane) {
      for (int axis = 0; axis < 3; ++axis) {
        axes[axis][lane] = float(std::clamp(points[std::min(lane, points.size() - 1)][axis], -1e17, 1e17));
      }
    }
    const Floats3 p{Floats::load(axes[0].data()), Floats::load(axes[1].data()), Floats::load(axes[2].data())};
    const Floats reach2 = gather_finds(p, {axes[0][0], axes[1][0], axes[2][0]});

    seeds_.clear();
    const Mask<float> is_point = first_lanes<float>(int(points.size()));
    for (const Find& find : finds_) {
      uint32_t lanes = to_bits(is_point & (Floats::load(find.distances2.data()) <= reach2));
      if (lanes != 0) seeds_.push_back(find.triangle);
      for (; lanes != 0; lanes &= lanes - 1) {
        candidates.push_back({first + std::countr_zero(lanes), find.triangle->number});
      }
    }
  }

 private:
  /// A triangle that was within some lane's reach when it was met.
  struct Find {
    std::array<float, Floats::kCount> distances2;
    const NearestTree::Triangle* triangle;
  };

  /// Returns the squared distance within which the nearest triangles lie.
  HWY_INLINE Floats gather_finds(const Floats3& p, const Float3& leader) {
    const Floats error = (length(p) + 1) * kRounding;
    const auto widened = [&](Floats least2) HWY_ATTR {
      const Floats reach = sqrt(least2) + 4 * error;
      return reach * reach;
    };
    Floats least2 = std::numeric_limits<float>::infinity();
    for (const NearestTree::Triangle* seed : seeds_) least2 = min(least2, distance2(*seed, p, error));
    Floats reach2 = widened(least2);

    finds_.clear();
    std::array<uint32_t, Bvh::kDeepest> stack;
    stack[0] = 0;
    for (int depth = 1; depth > 0;) {
      const NearestTree::Node& node = tree_.nodes[stack[--depth]];
      if (none(distance2(node, p) <= reach2)) continue;
      if (node.count == 0) {
        const uint32_t nearer = 2 * leader[node.axis] > node.min[node.axis] + node.max[node.axis] ? 1 : 0;
        stack[depth++] = node.first + 1 - nearer;
        stack[depth++] = node.first + nearer;
        continue;
      }
      for (const NearestTree::Triangle& triangle : std::span(&tree_.triangles[node.first], node.count)) {
        const Floats found2 = distance2(triangle, p, error);
        if (none(found2 <= reach2)) continue;
        Find& find = finds_.emplace_back();
        found2.store(find.distances2.data());
        find.triangle = &triangle;
        reach2 = min(reach2, widened(found2));
      }
    }
    return reach2;
  }

  const NearestTree& tree_;
  Buffer<Find> finds_;
  std::vector<const NearestTree::Triangle*> seeds_;  ///< the last points' nearest, which bound the next ones'
};

}  // namespace

void list_candidates(const NearestTree& tree, std::span<const Vec3> points,
                     std::vector<Candidate>& candidates) {
  PacketSearch packets(tree);
  for (size_t first = 0; first < points.size(); first += Floats::kCount) {
    packets.search(points.subspan(first, std::min<size_t>(Floats::kCount, points.size() - first)), first,
                   candidates);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

/// `v` at unit length, or `otherwise` if it is too short to have a direction.
Vec3 unit_or(Vec3 v, Vec3 otherwise) { return length(v) > 1e-12 ? normalize(v) : otherwise; }

NearestTree::Triangle flattened(const std::array<Vec3, 3>& corners, uint32_t number) {
  const auto& [a, b, c] = corners;
  const Vec3 u = unit_or(b - a, {1, 0, 0}), apex = c - a;
  const Vec3 any_across = normalize(cross(u, std::abs(u.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const Vec3 v = normalize(cross(unit_or(cross(u, apex), any_across), u));
  const Vec3 from_start{dot(apex, u), dot(apex, v), 0}, from_end = from_start - Vec3{length(b - a), 0, 0};
  const auto slant = [](Vec3 edge) {
    const Vec3 unit = unit_or(edge, {1, 0, 0});
    return std::array{float(unit.x), float(unit.y)};
  };
  return {.origin = narrow(a),
          .axes{narrow(u), narrow(v), narrow(cross(u, v))},
          .lengths = narrow(Vec3{length(b - a), length(from_end), length(from_start)}),
          .slants{slant(from_end), slant(from_start)},
          .number = number};
}

}  // namespace

NearestTree::NearestTree(const Bvh& bvh, std::span<const std::array<Vec3, 3>> corners) {
  nodes.reserve(bvh.nodes.size());
  for (const Bvh::Node& node : bvh.nodes) {
    nodes.push_back({narrow(node.bounds.min), narrow(node.bounds.max), node.first, uint16_t(node.count),
                     uint16_t(node.axis)});
  }
  triangles.reserve(corners.size());
  for (const uint32_t item : bvh.items) triangles.push_back(flattened(corners[item], item));
}

std::vector<Candidate> nearest_candidates(const NearestTree& tree, std::span<const Vec3> points) {
  std::vector<Candidate> candidates;
  candidates.reserve(4 * points.size());
  FIELDBAKE_DISPATCH(list_candidates)(tree, points, candidates);
  return candidates;
}

}  // namespace fieldbake
#endif

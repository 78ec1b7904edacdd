#include "geometry/winding.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

HWY_INLINE Doubles3 toward(Vec3 target, const Doubles3& p) {
  return {target.x - p.x, target.y - p.y, target.z - p.z};
}

/// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle" (1983).
HWY_INLINE Doubles solid_angle(const std::array<Vec3, 3>& corners, const Doubles3& p) {
  const Doubles3 a = toward(corners[0], p), b = toward(corners[1], p), c = toward(corners[2], p);
  const Doubles la = sqrt(dot(a, a)), lb = sqrt(dot(b, b)), lc = sqrt(dot(c, c));
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  return 2 * atan2(dot(a, {normal.x, normal.y, normal.z}),
                   la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

/// Each lane opens the nodes that are near to it alone, so its sum does not depend on the others.
HWY_INLINE Doubles total_angle(const WindingTree& tree, const Doubles3& p, double nearness2) {
  struct Visit {
    Mask<double> lanes;
    uint32_t node;
  };
  std::array<Visit, Bvh::kDeepest> stack;
  stack[0] = {first_lanes<double>(Doubles::kCount), 0};
  Doubles sum = 0.0;
  for (int depth = 1; depth > 0;) {
    const Visit visit = stack[--depth];
    const WindingTree::Node& node = tree.nodes[visit.node];
    const Doubles3 to = toward(node.centre, p);
    const Doubles distance2 = dot(to, to);
    const Mask<double> near = visit.lanes & (distance2 <= node.radius2 * nearness2), far = visit.lanes ^ near;
    if (any(far)) {
      sum +=
          zero_unless(far, dot(to, {node.area.x, node.area.y, node.area.z}) / (distance2 * sqrt(distance2)));
    }
    if (none(near)) continue;
    if (node.count == 0) {
      stack[depth++] = {near, node.first + 1};
      stack[depth++] = {near, node.first};
    }
    for (uint32_t i = 0; i < node.count; ++i) {
      sum += zero_unless(near, solid_angle(tree.triangles[node.first + i], p));
    }
  }
  return sum;
}

}  // namespace

/// A node is opened within `nearness` times its radius.
void find_winding_numbers(const WindingTree& tree, std::span<const Vec3> points, double nearness,
                          double* numbers) {
  constexpr size_t kCount = Doubles::kCount;
  for (size_t first = 0; first < points.size(); first += kCount) {
    const size_t count = std::min(kCount, points.size() - first);
    std::array<std::array<double, kCount>, 3> axes;
    for (size_t lane = 0; lane < kCount; ++lane) {
      for (int axis = 0; axis < 3; ++axis) axes[axis][lane] = points[first + std::min(lane, count - 1)][axis];
    }
    const Doubles3 p{Doubles::load(axes[0].data()), Doubles::load(axes[1].data()),
                     Doubles::load(axes[2].data())};
    std::array<double, kCount> found;
    (total_angle(tree, p, square(nearness)) * (1 / (4 * kPi))).store(found.data());
    std::copy_n(found.begin(), count, numbers + first);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

/// Room for the rounding in a model's floats, for a mesh of unit size.
constexpr double kBoundsSlack = 1e-6;

/// Terrain is an open mesh that is level on the whole, and not flat.
int ground_sign_of(Vec3 mean_normal) {
  constexpr double kLevel = 0.6;  // the cosine of a slope of 53 degrees; a hemisphere has 0.5
  if (!(std::abs(mean_normal.y) > kLevel) || length(mean_normal) > 1 - 1e-6) return 0;
  return mean_normal.y > 0 ? 1 : -1;
}

/// How far a winding number is past the one at which the inside begins.
double excess(const WindingTree& tree, Vec3 p, double number) {
  // Terrain covers over half of all directions from the air in a valley, and under half from the rock below
  // it, but the sign tells them apart.
  if (tree.ground_sign != 0) return number * tree.ground_sign - 0.02;
  // It is just a half within an opening on a side of the bounds, as where a 2D grid cuts a house with no
  // floor.
  if (!tree.bounds.grown(-2 * kBoundsSlack).contains(p)) return std::abs(number) - 0.45;
  // The number nears a half beside a wide flat sheet, and rounding is not to take it over.
  return std::abs(number) - 0.501;
}

}  // namespace

WindingTree::WindingTree(const Bvh& bvh, std::span<const std::array<Vec3, 3>> corners)
    : nodes(bvh.nodes.size()), bounds(bvh.nodes[0].bounds.grown(kBoundsSlack)) {
  triangles.reserve(corners.size());
  for (const uint32_t item : bvh.items) triangles.push_back(corners[item]);
  std::vector<double> gross_areas(nodes.size());
  for (size_t n = nodes.size(); n-- > 0;) {  // children come after their parent
    const Bvh::Node& from = bvh.nodes[n];
    Vec3 moment, area;
    const auto add = [&](Vec3 centre, Vec3 vector_area, double gross_area) {
      moment += centre * gross_area;
      area += vector_area;
      gross_areas[n] += gross_area;
    };
    for (uint32_t i = 0; i < from.count; ++i) {
      const auto& [a, b, c] = triangles[from.first + i];
      const Vec3 own = cross(b - a, c - a) / 2;
      add((a + b + c) / 3, own, length(own));
    }
    for (uint32_t child = from.first; from.count == 0 && child < from.first + 2; ++child) {
      add(nodes[child].centre, nodes[child].area, gross_areas[child]);
    }
    const Vec3 centre = gross_areas[n] > 0 ? moment / gross_areas[n] : from.bounds.centre();
    const Vec3 reach = max(centre - from.bounds.min, from.bounds.max - centre);
    nodes[n] = {centre, area, dot(reach, reach), from.first, from.count};
  }
  ground_sign = ground_sign_of(nodes[0].area / gross_areas[0]);
}

std::vector<bool> are_enclosed(const WindingTree& tree, std::span<const Vec3> points) {
  // A rough sum settles most points, and those within its error of the threshold get a close one.
  constexpr double kRough = 2, kRoughError = 0.15, kClose = 5;
  const auto sum = FIELDBAKE_DISPATCH(find_winding_numbers);
  std::vector<double> numbers(points.size());
  sum(tree, points, kRough, numbers.data());

  const auto is_doubtful = [&](size_t i) {
    return std::abs(excess(tree, points[i], numbers[i])) < kRoughError;
  };
  std::vector<Vec3> doubtful;
  for (size_t i = 0; i < points.size(); ++i) {
    if (is_doubtful(i)) doubtful.push_back(points[i]);
  }
  std::vector<double> closer(doubtful.size());
  sum(tree, doubtful, kClose, closer.data());

  std::vector<bool> enclosed(points.size());
  for (size_t i = 0, next = 0; i < points.size(); ++i) {
    enclosed[i] = excess(tree, points[i], is_doubtful(i) ? closer[next++] : numbers[i]) > 0;
  }
  return enclosed;
}

}  // namespace fieldbake
#endif

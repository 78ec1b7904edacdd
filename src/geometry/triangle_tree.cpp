#include "geometry/triangle_tree.h"

#include "core/bvh.h"

namespace fieldbake {
namespace {

/// Along an axis on which the mesh lies further from 0 than it is wide, subtracting a float within it is
/// exact.
Vec3 exact_centre(const Box& bounds) {
  Vec3 centre = rounded_to_float(bounds.centre());
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(centre[axis]) < 2 * bounds.size()[axis]) centre[axis] = 0;
  }
  return centre;
}

double power_of_two_near(double x) {
  int exponent = 0;
  std::frexp(x, &exponent);
  return std::ldexp(1.0, exponent);
}

}  // namespace

TriangleTree::TriangleTree(const Model& model, const Box& bounds)
    : centre_(exact_centre(bounds)), scale_(1 / power_of_two_near(largest(bounds.size()))) {
  const auto corner = [&](uint32_t triangle, int k) {
    return to_unit(widen(model.positions[model.triangles[triangle][k]]));
  };
  const auto bounds_of = [&](uint32_t triangle) {
    return padded(merge(merge(merge(Box{}, corner(triangle, 0)), corner(triangle, 1)), corner(triangle, 2)));
  };
  leaves_.reserve(model.triangles.size() / 5 + 1);
  tree_ = WideTree(model.triangles.size(), bounds_of, kTreeWidth, [&](std::span<const uint32_t> triangles) {
    TriangleLeaf& leaf = leaves_.emplace_back();
    leaf.count = int(triangles.size());
    for (size_t slot = 0; slot < kTreeWidth; ++slot) {
      leaf.triangles[slot] = int32_t(triangles[slot < triangles.size() ? slot : 0]);
      for (int k = 0; k < 3; ++k) {
        const Float3 p = narrow(corner(leaf.triangles[slot], k));
        for (int axis = 0; axis < 3; ++axis) leaf.corners[k][axis][slot] = p[axis];
      }
    }
    return int32_t(leaves_.size() - 1);
  });
}

template <class DistanceTo>
void TriangleTree::search(int32_t node, const DistanceTo& distance_to, double& reach, Visit visit) const {
  if (node < 0) {
    const TriangleLeaf& leaf = leaves_[~node];
    for (int i = 0; i < leaf.count && reach >= 0; ++i) reach = visit(leaf.triangles[i]);
    return;
  }
  const auto& [low, high, children, order, count] = tree_.nodes[node];
  std::array<double, kTreeWidth> distances{};
  for (int i = 0; i < count; ++i)
    distances[i] = distance_to(Box{{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
  while (true) {
    const auto nearest = std::min_element(distances.begin(), distances.begin() + count);
    if (*nearest == kInfinity || *nearest > reach) return;
    *nearest = kInfinity;
    search(children[nearest - distances.begin()], distance_to, reach, visit);
  }
}

void TriangleTree::visit_along(const Ray& ray, FunctionRef<void(uint32_t)> visit) const {
  const SlabRay slabs({to_unit(ray.origin), ray.direction * scale_});
  const auto entry = [&](const Box& box) {
    const Span inside = slabs.clip(box, {0, kInfinity});
    return inside.empty() ? kInfinity : inside.first;
  };
  double reach = kInfinity;
  search(0, entry, reach, [&](uint32_t triangle) {
    visit(triangle);
    return kInfinity;
  });
}

void TriangleTree::visit_near(Vec3 p, Visit visit) const {
  double reach = kInfinity;
  const auto gap = [this, unit = to_unit(p)](const Box& box) {
    return distance(box, unit) * (1 - 1e-9) / scale_;
  };
  search(0, gap, reach, visit);
}

}  // namespace fieldbake

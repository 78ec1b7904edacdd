#include "geometry/mesh_distances.h"

#include <utility>

#include "geometry/distances.h"
#include "geometry/orientation.h"

namespace fieldbake {
namespace {

constexpr uint32_t kLeafTriangles = 4;

Box bounds_of(const std::array<Vec3, 3>& corners) {
  return merge(merge(Box{corners[0], corners[0]}, corners[1]), corners[2]);
}

Box bounds_of(const Model& model, const Mat3& transform) {
  Box bounds;
  for (uint32_t t = 0; t < model.triangles.size(); ++t) {
    bounds = merge(bounds, bounds_of(corners_of(model, t, transform)));
  }
  return bounds;
}

}  // namespace

MeshDistances::MeshDistances(const PlacedModel& placed) {
  const Model& model = *placed.model;
  const Mat3 stretch = Mat3::diagonal(proportions(placed));
  const Box bounds = bounds_of(model, stretch);
  centre_ = bounds.centre();
  size_ = largest(bounds.size());

  const Orientations orientations = orient_triangles(model);
  is_closed_ = orientations.is_closed;
  std::vector<std::array<Vec3, 3>> triangles(model.triangles.size());
  std::vector<Box> boxes(triangles.size());
  for (uint32_t t = 0; t < triangles.size(); ++t) {
    triangles[t] = corners_of(model, t, stretch);
    for (Vec3& corner : triangles[t]) corner = (corner - centre_) / size_;
    if (orientations.is_flipped[t]) std::swap(triangles[t][1], triangles[t][2]);
    boxes[t] = bounds_of(triangles[t]);
  }
  const Bvh bvh(boxes, kLeafTriangles);
  nearest_ = NearestTree(bvh, triangles);
  winding_ = WindingTree(bvh, triangles);
}

double MeshDistances::bytes_for(const PlacedModel& placed) {
  constexpr double kBytesATriangle = 450;
  return kBytesATriangle * double(placed.model->triangles.size());
}

std::vector<double> MeshDistances::measure(const PlacedModel& placed, std::span<const Vec3> points) const {
  const Mat3 tree_from_world = Mat3::diagonal(proportions(placed)) * placed.local_from_world;
  std::vector<Vec3> units(points.size());
  std::ranges::transform(points, units.begin(),
                         [&](Vec3 p) { return (tree_from_world * (p - placed.position) - centre_) / size_; });

  // The search is in float and only lists candidates; this decides, in the same way on every CPU.
  std::vector<double> distances(points.size(), kInfinity);
  std::array<Vec3, 3> corners;
  uint32_t held = UINT32_MAX;
  for (const auto [point, triangle] : nearest_candidates(nearest_, units)) {
    if (std::exchange(held, triangle) != triangle) {
      corners = corners_of(*placed.model, triangle, placed.world_from_local);
    }
    const Vec3 p = points[point] - placed.position;
    distances[point] = std::min(distances[point], length(p - closest_on_triangle(p, corners)));
  }

  const double metres = size_ * largest(placed.scale);
  std::vector<double> in_units(points.size());
  std::ranges::transform(distances, in_units.begin(), [&](double distance) { return distance / metres; });
  const std::vector<bool> is_inside = find_inside(units, in_units);
  for (size_t i = 0; i < points.size(); ++i) {
    distances[i] = in_units[i] < 1e-12 ? 0 : is_inside[i] ? -distances[i] : distances[i];
  }
  return distances;
}

std::vector<bool> MeshDistances::find_inside(std::span<const Vec3> points,
                                             std::span<const double> distances) const {
  // Round a closed mesh the side changes only at the surface. So where the empty balls of two points overlap,
  // the second is on the side of the first.
  const auto follows = [&](size_t i) {
    return is_closed_ && i > 0 && distances[i] + distances[i - 1] > 1.001 * length(points[i] - points[i - 1]);
  };
  std::vector<Vec3> asked;
  for (size_t i = 0; i < points.size(); ++i) {
    if (winding_.bounds.contains(points[i]) && !follows(i)) asked.push_back(points[i]);
  }
  const std::vector<bool> answers = are_enclosed(winding_, asked);
  std::vector<bool> is_inside(points.size());
  for (size_t i = 0, next = 0; i < points.size(); ++i) {
    if (winding_.bounds.contains(points[i])) {
      is_inside[i] = follows(i) ? bool(is_inside[i - 1]) : answers[next++];
    }
  }
  return is_inside;
}

Box exact_bounds(const PlacedModel& placed) {
  const Box turned = bounds_of(*placed.model, placed.world_from_local);
  return {turned.min + placed.position, turned.max + placed.position};
}

}  // namespace fieldbake

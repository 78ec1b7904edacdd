#include "light/emitters.h"

namespace fieldbake {
namespace {

/// The axes of a flat shape, with a y of the same size as the others.
std::array<Vec3, 3> flat_axes(Vec3 x, Vec3 z) {
  return {x, normalize(cross(z, x)) * std::max(length(x), length(z)), z};
}

}  // namespace

Emitters::Emitters(const Geometry& geometry, const Materials& materials, std::span<const Volume> volumes)
    : of_object_(geometry.size()) {
  std::vector<double> all_radiances(materials.size());
  for (int32_t i = 0; i < materials.size(); ++i) {
    if (materials.record(i).is_sampled) all_radiances[i] = materials.record(i).emission.mean_luminance();
  }
  for (int32_t object = 0; object < int32_t(geometry.size()); ++object) {
    const ObjectRecord& record = geometry.table().objects[object];
    if (!(record.roles & kVisible) || record.kind == ShapeKind::kPlane) continue;
    const auto [first, is_per_triangle] = materials.binding(object);
    const std::span<const double> radiances = std::span(all_radiances).subspan(first);
    const auto glows = [&](uint32_t material) { return radiances[material] > 0; };
    if (!(is_per_triangle ? std::ranges::any_of(record.mesh->materials(), glows) : glows(0))) continue;
    if (record.mesh) {
      add_mesh(record, object, radiances, is_per_triangle);
    } else {
      add_shape(geometry, object, radiances.front());
    }
  }
  first_flame_ = int32_t(records_.size());
  for (const Volume& volume : volumes) of_volume_.push_back(add_flame(fieldbake::find_flame(volume)));
  tree_ = LightTree(bounds_);
  bounds_ = {};
}

int32_t Emitters::add(float shape, Vec3 centre, const std::array<Vec3, 3>& axes, const LightBounds& bounds) {
  if (records_.size() == LightTree::kMostLights || !(bounds.intensity > 0)) return -1;
  const double scale = 1 / std::max({length(axes[0]), length(axes[1]), length(axes[2])});
  records_.push_back({{narrow(centre), shape},
                      {narrow_rest(centre)},
                      {narrow(axes[0] * scale), float(scale)},
                      {narrow(axes[1] * scale)},
                      {narrow(axes[2] * scale)}});
  bounds_.push_back(bounds);
  return int32_t(records_.size() - 1);
}

void Emitters::add_shape(const Geometry& geometry, int32_t object, double radiance) {
  const ObjectRecord& record = geometry.table().objects[object];
  const Mat3 m = widen_matrix(record.world_from_unit);
  const Vec3 x = m.column(0), y = m.column(1), z = m.column(2);
  const bool is_flat = record.kind == ShapeKind::kSquare || record.kind == ShapeKind::kRing;
  const float shape = record.kind == ShapeKind::kSphere   ? EmitterShape::kSphere
                      : record.kind == ShapeKind::kSquare ? EmitterShape::kSquare
                      : record.kind == ShapeKind::kRing   ? EmitterShape::kRing
                                                          : EmitterShape::kCube;
  // What it shows of itself, averaged over all directions, is about a quarter of its surface.
  const double faces = length(cross(z, x)) + (is_flat ? 0 : length(cross(x, y)) + length(cross(y, z)));
  const double outline =
      faces * (record.kind == ShapeKind::kSphere ? kPi / 3 : 2) * (1 - square(record.hole));
  const int32_t index =
      add(shape, widen_split(record.centre), is_flat ? flat_axes(x, z) : std::array{x, y, z},
          {geometry.bounds(object), radiance * outline});
  if (index >= 0) records_.back().centre_rest.number = record.hole;
  of_object_[object].whole = index;
}

int32_t Emitters::add_flame(const FlameBox& flame) {
  const Vec3 x = flame.axes.column(0), y = flame.axes.column(1), z = flame.axes.column(2);
  return add(EmitterShape::kCube, flame.centre, {x, y, z},
             {Box::around(flame.centre, abs(x) + abs(y) + abs(z)), flame.intensity});
}

void Emitters::add_mesh(const ObjectRecord& record, int32_t object, std::span<const double> radiances,
                        bool is_per_triangle) {
  const Mesh& mesh = *record.mesh;
  const Mat3 m = widen_matrix(record.world_from_unit);
  std::vector<int32_t>& of_triangle = of_object_[object].of_triangle;
  of_triangle.assign(mesh.model().triangles.size(), -1);
  for (uint32_t triangle = 0; triangle < of_triangle.size(); ++triangle) {
    const double radiance = radiances[is_per_triangle ? mesh.model().triangle_materials[triangle] : 0];
    if (radiance == 0) continue;
    std::array<Vec3, 3> corners = mesh.corners(triangle);
    for (Vec3& corner : corners) corner = widen_split(record.centre) + m * mesh.tree().to_unit(corner);
    const auto& [a, b, c] = corners;
    of_triangle[triangle] = add(EmitterShape::kTriangle, a, flat_axes(b - a, c - a),
                                {merge(merge(Box{a, a}, b), c), radiance * length(cross(b - a, c - a)) / 4});
  }
}

}  // namespace fieldbake

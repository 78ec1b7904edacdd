#include "geometry/mesh.h"

#include <set>

#include "formats/model/merge.h"

namespace fieldbake {
namespace {

std::vector<uint32_t> materials_of(const Model& model) {
  std::set<uint32_t> used;
  std::ranges::unique_copy(model.triangle_materials, std::inserter(used, used.end()));
  return {used.begin(), used.end()};
}

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013), in double, since a bake counts
/// every crossing of a line and takes the sign of a distance from that.
class ShearedRay {
 public:
  explicit ShearedRay(const Ray& ray)
      : z_(largest_axis(abs(ray.direction))),
        x_((z_ + 1) % 3),
        y_((z_ + 2) % 3),
        origin_{ray.origin[x_], ray.origin[y_], ray.origin[z_]},
        shear_(Vec3{ray.direction[x_], ray.direction[y_], 1} * (1 / ray.direction[z_])) {}

  struct Crossing {
    double distance = -1;  ///< not positive for a miss
    int side = 0;          ///< 1 or -1, by the face that was met
  };

  Crossing cross(const Model& model, uint32_t triangle) const {
    const auto [i, j, k] = model.triangles[triangle];
    const Vec3 a = sheared(model.positions[i]), b = sheared(model.positions[j]),
               c = sheared(model.positions[k]);
    const Vec3 edges{c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x};
    const double area = edges.x + edges.y + edges.z;
    if ((smallest(edges) < 0 && largest(edges) > 0) || area == 0) return {};
    return {dot(edges, {a.z, b.z, c.z}) / area, area > 0 ? 1 : -1};
  }

 private:
  /// Into the frame in which the ray runs up the z axis at unit speed.
  Vec3 sheared(const std::array<float, 3>& corner) const {
    const Vec3 p = Vec3{corner[x_], corner[y_], corner[z_]} - origin_;
    return {p.x - shear_.x * p.z, p.y - shear_.y * p.z, shear_.z * p.z};
  }

  int z_, x_, y_;
  Vec3 origin_, shear_;
};

}  // namespace

Mesh::Mesh(std::shared_ptr<const Model> model)
    : model_(std::move(model)),
      materials_(materials_of(*model_)),
      bounds_(triangle_bounds(*model_)),
      tree_(*model_, bounds_) {
  Vec3 net_area;
  double gross_area = 0, volume = 0;
  for (uint32_t i = 0; i < model_->triangles.size(); ++i) {
    const auto [a, b, c] = corners(i);
    const Vec3 area = cross(b - a, c - a);
    net_area += area;
    gross_area += largest(abs(area));
    volume += dot(area, a - bounds_.centre());
  }
  is_oriented_ = largest(abs(net_area)) < 1e-9 * gross_area;
  is_inside_out_ = is_oriented_ && volume < -1e-9 * gross_area * largest(bounds_.size());
}

bool Mesh::encloses(Vec3 p) const {
  if (!bounds_.contains(p)) return false;
  // Directions that no modelled edge is likely to lie along, spread so that one hole spoils only one.
  constexpr std::array<Vec3, 3> kDirections{
      {{0.8137, 0.3391, 0.4721}, {-0.6829, 0.2843, 0.6729}, {-0.1483, -0.4153, -0.8975}}};
  int votes = 0;
  for (const Vec3 direction : kDirections) {
    const ShearedRay sheared({p, direction});
    int winding = 0;
    tree_.visit_along({p, direction}, [&](uint32_t triangle) {
      const auto crossing = sheared.cross(*model_, triangle);
      if (crossing.distance > 0) winding += crossing.side;
    });
    if (is_oriented_ ? winding != 0 : winding % 2 != 0) ++votes;
  }
  return votes >= 2;
}

}  // namespace fieldbake

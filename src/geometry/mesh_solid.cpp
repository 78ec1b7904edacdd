#include "geometry/mesh_solid.h"

#include "geometry/distances.h"
#include "geometry/mesh.h"
#include "geometry/surfaces.h"

namespace fieldbake {
namespace {

Vec3 area_vector(const std::array<Vec3, 3>& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

class MeshSolid final : public Solid {
 public:
  MeshSolid(const Mesh& mesh, const Placement& placement)
      : mesh_(mesh),
        position_(placement.position + placement.world_from_local() * mesh.model().origin),
        scale_(abs(placement.scale)),
        world_from_local_(placement.world_from_local()),
        local_from_world_(placement.local_from_world()),
        world_from_local_normal_(transpose(local_from_world_)),
        bounds_(Placement{position_, placement.rotation, placement.scale}.world_bounds(mesh.bounds())) {}

  Nearest nearest(Vec3 p) const override {
    std::pair<double, uint32_t> best{kInfinity, 0};
    Vec3 away;
    mesh_.tree().visit_near(to_local(p), [&](uint32_t triangle) {
      const std::array<Vec3, 3> corners = corners_of(mesh_.model(), triangle, world_from_local_);
      const Vec3 offset = p - position_ - closest_on_triangle(p - position_, corners);
      if (const std::pair candidate(length(offset), triangle); candidate < best) {
        best = candidate;
        away = offset;
      }
      return best.first / smallest(scale_);
    });
    if (best.first < 1e-12 * largest(bounds_.size())) return {0, face_normal(best.second)};
    const double sign = mesh_.encloses(to_local(p)) ? -1 : 1;
    return {sign * best.first, away * (sign / best.first)};
  }

  bool meets(Vec3 from, Vec3 to, double slack) const override {
    const Vec3 middle = mix(from, to, 0.5);
    const double reach = length(to - from) / 2 + 2 * slack;
    if (distance(bounds_, middle) > reach) return false;
    bool found = false;
    mesh_.tree().visit_near(to_local(middle), [&](uint32_t triangle) {
      const std::array<Vec3, 3> corners = corners_of(mesh_.model(), triangle, world_from_local_);
      found = found || segment_meets_triangle(from - position_, to - position_, corners, slack);
      return found ? 0 : reach / smallest(scale_);
    });
    return found;
  }

  bool is_closed() const override { return is_watertight(mesh_); }
  Vec3 centre() const override { return bounds_.centre(); }
  Box bounds() const override { return bounds_; }
  std::optional<PlacedModel> model() const override {
    return PlacedModel{&mesh_.model(), position_, scale_, world_from_local_, local_from_world_};
  }

 private:
  Vec3 to_local(Vec3 p) const { return local_from_world_ * (p - position_); }

  Vec3 face_normal(uint32_t triangle) const {
    const Vec3 normal = normalize(world_from_local_normal_ * area_vector(mesh_.corners(triangle)));
    return normal == Vec3{} ? Vec3{0, 1, 0} : normal;
  }

  const Mesh& mesh_;
  Vec3 position_, scale_;
  Mat3 world_from_local_, local_from_world_, world_from_local_normal_;
  Box bounds_;
};

}  // namespace

std::unique_ptr<const Solid> place_mesh(const Mesh& mesh, const Placement& placement) {
  return std::make_unique<MeshSolid>(mesh, placement);
}

}  // namespace fieldbake

#include "geometry/mesh_body.h"

#include "core/bvh.h"
#include "geometry/clearance_map.h"
#include "geometry/distances.h"
#include "geometry/mesh.h"
#include "geometry/surfaces.h"

namespace fieldbake {
namespace {

Vec3 area_vector(const std::array<Vec3, 3>& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

class MeshBody final : public Body {
 public:
  MeshBody(const Mesh& mesh, const Placement& placement)
      : mesh_(mesh),
        position_(placement.position),
        scale_(abs(placement.scale)),
        world_from_local_(placement.world_from_local()),
        local_from_world_(placement.local_from_world()),
        world_from_local_normal_(transpose(local_from_world_)),
        bounds_(placement.world_bounds(mesh.bounds())) {}

  bool intersect(const Ray& ray, Hit& hit, bool any) const override {
    return mesh_.intersect({to_local(ray.origin), local_from_world_ * ray.direction}, hit, any);
  }

  SurfacePoint surface(Vec3 p, const Hit& hit) const override {
    const Model& model = mesh_.model();
    const Vec3 normal = face_normal(hit.triangle);
    SurfacePoint point{normal, normal, model.triangle_materials[hit.triangle]};
    if (model.normals.empty()) return point;
    const Vec3 smooth =
        normalize(world_from_local_normal_ * blend(model.normals, model.normals_of(hit.triangle), p, hit));
    if (dot(smooth, normal) != 0) point.shading_normal = smooth;
    // Where a file's normals and its winding disagree, the normals tell which side is out.
    if (dot(smooth, normal) < 0) point.normal = -normal;
    return point;
  }

  Uv uv(Vec3 p, const Hit& hit) const override {
    const Model& model = mesh_.model();
    if (!model.uvs.empty()) {
      const Vec3 uv = blend(model.uvs, model.uvs_of(hit.triangle), p, hit);
      return {uv.x, uv.y};
    }
    // Across the bounds, upright from the side that the triangle faces most, as on a box.
    const Vec3 across = (to_local(p) - mesh_.bounds().min) / max(mesh_.bounds().size(), Vec3::all(kShortest));
    const Vec3 area = area_vector(mesh_.corners(hit.triangle));
    const int axis = largest_axis(abs(area));
    const auto seen = [&](double share) { return area[axis] > 0 ? share : 1 - share; };
    if (axis == 1) return {across.x, seen(across.z)};
    return {seen(axis == 0 ? 1 - across.z : across.x), 1 - across.y};
  }

  double clearance(Vec3 p) const override {
    const Vec3 local = to_local(p);
    const double to_bounds = distance(mesh_.bounds(), local);
    if (to_bounds > largest(mesh_.bounds().size())) return to_bounds * smallest(scale_);
    return std::sqrt(square(to_bounds) + square(mesh_.clearances().clearance(local))) * smallest(scale_);
  }

  bool is_near(Vec3 from, Vec3 to, double margin) const override {
    const Vec3 start = to_local(from);
    const Ray segment{start, to_local(to) - start};
    const double slack = margin / smallest(scale_);
    const Span inside = SlabRay(segment).clip(mesh_.bounds().grown(slack), {0, 1});
    if (inside.empty()) return false;
    const double half = (inside.last - inside.first) / 2;
    return mesh_.clearances().clearance(segment.at(inside.first + half)) <=
           half * length(segment.direction) + slack;
  }

  Nearest nearest(Vec3 p) const override {
    std::pair<double, uint32_t> best{kInfinity, 0};
    Vec3 away;
    mesh_.visit_near(to_local(p), [&](uint32_t triangle) {
      std::array<Vec3, 3> corners = mesh_.corners(triangle);
      for (Vec3& corner : corners) corner = world_from_local_ * corner;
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
    mesh_.visit_near(to_local(middle), [&](uint32_t triangle) {
      std::array<Vec3, 3> corners = mesh_.corners(triangle);
      for (Vec3& corner : corners) corner = world_from_local_ * corner;
      found = found || segment_meets_triangle(from - position_, to - position_, corners, slack);
      return found ? 0 : reach / smallest(scale_);
    });
    return found;
  }

  bool is_closed() const override { return is_watertight(mesh_); }
  bool is_mesh() const override { return true; }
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

  /// The corners' values, weighted by where `p` lies in the triangle.
  template <size_t kSize>
  Vec3 blend(const std::vector<std::array<float, kSize>>& values, const Corners& indices, Vec3 p,
             const Hit& hit) const {
    const std::array<Vec3, 3> corners = mesh_.corners(hit.triangle);
    const Vec3 area = area_vector(corners), local = to_local(p);
    const double inverse = 1 / std::max(dot(area, area), 1e-300);
    Vec3 sum;
    for (int i = 0; i < 3; ++i) {
      const double weight =
          dot(area_vector({local, corners[(i + 1) % 3], corners[(i + 2) % 3]}), area) * inverse;
      for (size_t axis = 0; axis < kSize; ++axis) sum[int(axis)] += weight * values[indices[i]][axis];
    }
    return sum;
  }

  const Mesh& mesh_;
  Vec3 position_, scale_;
  Mat3 world_from_local_, local_from_world_, world_from_local_normal_;
  Box bounds_;
};

}  // namespace

std::unique_ptr<const Body> place_mesh(const Mesh& mesh, const Placement& placement) {
  return std::make_unique<MeshBody>(mesh, placement);
}

}  // namespace fieldbake

#include "geometry/geometry.h"

#include "core/callables.h"
#include "geometry/solid.h"

namespace fieldbake {
namespace {

/// A shape before its placement: a unit shape, stretched to `half` and moved to `centre`.
struct Form {
  ShapeKind kind;
  Vec3 half;
  Box unit_bounds = Box::around({}, Vec3::all(1));
  Vec3 centre{};
  double hole = 0;
  const Mesh* mesh = nullptr;
};

Form form_of(const ObjectSettings& object, const Assets& assets) {
  constexpr Box kFlat = Box::around({}, {1, 0, 1});
  return match(
      object.shape,
      [](const SphereShape& sphere) {
        return Form{ShapeKind::kSphere, Vec3::all(sphere.radius)};
      },
      [](const BoxShape& box) {
        return Form{ShapeKind::kCube, box.size / 2};
      },
      [&](const PlaneShape& plane) {
        if (!plane.size) return Form{ShapeKind::kPlane, Vec3::all(1), kFlat};
        return Form{ShapeKind::kSquare, {(*plane.size)[0] / 2, 1, (*plane.size)[1] / 2}, kFlat};
      },
      [&](const DiskShape& disk) {
        return Form{
            ShapeKind::kRing, {disk.radius, 1, disk.radius}, kFlat, {}, disk.inner_radius / disk.radius};
      },
      [](const CylinderShape& cylinder) {
        return Form{ShapeKind::kCylinder, {cylinder.radius, cylinder.height / 2, cylinder.radius}};
      },
      [&](const MeshShape& shape) {
        const Mesh& mesh = assets.mesh(shape.path);
        const TriangleTree& tree = mesh.tree();
        const Box unit{tree.to_unit(mesh.bounds().min), tree.to_unit(mesh.bounds().max)};
        return Form{ShapeKind::kMesh, Vec3::all(1 / tree.scale()), unit, tree.centre(), 0, &mesh};
      });
}

int count_nonzero(const Mat3& m) {
  int count = 0;
  for (const Vec3& row : m.rows) count += int(row.x != 0) + int(row.y != 0) + int(row.z != 0);
  return count;
}

/// Whether a float's rounding of the way from its centre would move its surface by a visible share of its
/// distance from the eye.
bool is_vast(const ObjectSettings& object, const Assets& assets, bool is_aligned, Vec3 eye) {
  constexpr double kMostRatio = 200;
  const Nearest nearest = make_solid(object, assets)->nearest(eye);
  const Vec3 arm = abs(eye - object.placement.position);
  return dot(is_aligned ? abs(nearest.normal) : Vec3::all(1), arm) > kMostRatio * std::abs(nearest.distance);
}

ObjectRecord record_of(const ObjectSettings& object, const Form& form, const Assets& assets, Vec3 eye) {
  const Placement& placement = object.placement;
  const Mat3 to_world = placement.world_from_local() * Mat3::diagonal(form.half);
  const Mat3 to_unit = Mat3::diagonal(Vec3::all(1) / form.half) * placement.local_from_world();
  const bool is_aligned = count_nonzero(to_world) == 3;
  const Vec3 half = abs(form.half * placement.scale) * form.unit_bounds.size() / 2;
  ObjectRecord record{
      .kind = form.kind,
      .roles = uint8_t((object.visible ? kVisible : 0) | (object.shadow ? kCastsShadow : 0)),
      .is_diagonal = is_aligned && to_world.rows[0].x != 0 && to_world.rows[1].y != 0,
      .is_aligned = is_aligned,
      .is_vast = !form.mesh && is_vast(object, assets, is_aligned, eye),
      .hole = float(form.hole),
      .centre = SplitPoint::of(placement.position + placement.world_from_local() * form.centre),
      .unit_from_world = narrow(to_unit),
      .world_from_unit = narrow(to_world),
      .mesh = form.mesh};
  if (!record.is_vast && form.kind != ShapeKind::kPlane)
    record.tie = float(1e-6 * (is_aligned ? smallest(half) : largest(half)));
  for (int row = 0; row < 3; ++row)
    record.precise_unit_from_world[row] = {to_unit.rows[row].x, to_unit.rows[row].y, to_unit.rows[row].z};
  return record;
}

/// The area of a flat shape of limited size, which is laid on others as a decal is; else infinite.
double decal_area(const ObjectSettings& object, const Form& form) {
  const Vec3 size = abs(form.half * object.placement.scale) * form.unit_bounds.size();
  const bool is_decal = smallest(size) == 0 && form.kind != ShapeKind::kPlane;
  return is_decal ? size.x * size.y + size.y * size.z + size.z * size.x : kInfinity;
}

}  // namespace

Geometry::Geometry(const Table<ObjectSettings>& objects, const Assets& assets, Vec3 eye)
    : records_(objects.size()), bounds_(objects.size()) {
  std::vector<int32_t> bounded;
  std::vector<std::pair<double, int32_t>> ranking;
  for (int32_t i = 0; i < int32_t(objects.size()); ++i) {
    const ObjectSettings& object = objects[i].value;
    if (!object.visible && !object.shadow) continue;
    const Form form = form_of(object, assets);
    records_[i] = record_of(object, form, assets, eye);
    ranking.emplace_back(decal_area(object, form), i);
    if (form.kind == ShapeKind::kPlane) {
      bounds_[i] = Box::around({}, Vec3::all(kInfinity));
      endless_.push_back(i);
    } else {
      bounds_[i] = object.placement.world_bounds(
          {form.centre + form.unit_bounds.min * form.half, form.centre + form.unit_bounds.max * form.half});
      bounded.push_back(i);
    }
  }
  std::ranges::sort(ranking);
  for (size_t rank = 0; rank < ranking.size(); ++rank) records_[ranking[rank].second].rank = int(rank);
  tree_ = WideTree(
      bounded.size(), [&](uint32_t item) { return padded(bounds_[bounded[item]]); }, 1,
      [&](std::span<const uint32_t> items) { return bounded[items.front()]; });
}

}  // namespace fieldbake

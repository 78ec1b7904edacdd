#include "geometry/geometry.h"

#include "core/callables.h"
#include "geometry/posed_model.h"
#include "geometry/solid.h"
#include "material/materials.h"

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
  Affine instance;  ///< then takes a mesh to its place in its model

  /// Of its bounds, along their own axes.
  Vec3 size(const Placement& placement) const {
    const Mat3 axes = Mat3::diagonal(placement.scale) * instance.linear;
    return half * Vec3{length(axes.column(0)), length(axes.column(1)), length(axes.column(2))} *
           unit_bounds.size();
  }
  Box bounds(const Placement& placement) const {
    const Box own{centre + unit_bounds.min * half, centre + unit_bounds.max * half};
    return placement.world_bounds(mesh ? instance(own) : own);
  }
};

std::vector<Form> forms_of(const PosedModel& model) {
  std::vector<Form> forms;
  for (const auto& [mesh, transform] : model.instances()) {
    const TriangleTree& tree = mesh->tree();
    const Box unit{tree.to_unit(mesh->bounds().min), tree.to_unit(mesh->bounds().max)};
    forms.push_back({ShapeKind::kMesh, Vec3::all(1 / tree.scale()), unit, tree.centre(), 0, mesh, transform});
  }
  return forms;
}

std::vector<Form> forms_of(const ObjectSettings& object, const Assets& assets) {
  constexpr Box kFlat = Box::around({}, {1, 0, 1});
  const auto only = [](const Form& form) { return std::vector{form}; };
  return match(
      object.shape,
      [&](const SphereShape& sphere) {
        return only({ShapeKind::kSphere, Vec3::all(sphere.radius)});
      },
      [&](const BoxShape& box) {
        return only({ShapeKind::kCube, box.size / 2});
      },
      [&](const PlaneShape& plane) {
        if (!plane.size) return only({ShapeKind::kPlane, Vec3::all(1), kFlat});
        return only({ShapeKind::kSquare, {(*plane.size)[0] / 2, 1, (*plane.size)[1] / 2}, kFlat});
      },
      [&](const DiskShape& disk) {
        return only(
            {ShapeKind::kRing, {disk.radius, 1, disk.radius}, kFlat, {}, disk.inner_radius / disk.radius});
      },
      [&](const CylinderShape& cylinder) {
        return only({ShapeKind::kCylinder, {cylinder.radius, cylinder.height / 2, cylinder.radius}});
      },
      [&](const MeshShape& shape) { return forms_of(PosedModel(shape, assets)); });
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
  const Mat3 to_world = placement.world_from_local() * form.instance.linear * Mat3::diagonal(form.half);
  const Mat3 to_unit =
      Mat3::diagonal(Vec3::all(1) / form.half) * inverse(form.instance.linear) * placement.local_from_world();
  const bool is_aligned = count_nonzero(to_world) == 3;
  const Vec3 half = form.size(placement) / 2;
  ObjectRecord record{.kind = form.kind,
                      .roles = uint8_t((object.visible ? kVisible : 0) | (object.shadow ? kCastsShadow : 0)),
                      .is_diagonal = is_aligned && to_world.rows[0].x != 0 && to_world.rows[1].y != 0,
                      .is_aligned = is_aligned,
                      .is_vast = !form.mesh && is_vast(object, assets, is_aligned, eye),
                      .is_holdout = object.holdout,
                      .hole = float(form.hole),
                      .centre = SplitPoint::of(placement.position +
                                               placement.world_from_local() * form.instance(form.centre)),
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
  const Vec3 size = form.size(object.placement);
  const bool is_decal = smallest(size) == 0 && form.kind != ShapeKind::kPlane;
  return is_decal ? size.x * size.y + size.y * size.z + size.z * size.x : kInfinity;
}

}  // namespace

Geometry::Geometry(const Table<ObjectSettings>& objects, const Assets& assets, Vec3 eye) {
  std::vector<int32_t> bounded;
  std::vector<std::pair<double, int32_t>> ranking;
  for (int32_t owner = 0; owner < int32_t(objects.size()); ++owner) {
    const ObjectSettings& object = objects[owner].value;
    const std::vector<Form> forms =
        object.visible || object.shadow ? forms_of(object, assets) : std::vector<Form>();
    if (forms.empty()) {
      records_.push_back({.owner = owner});
      bounds_.emplace_back();
    }
    for (const Form& form : forms) {
      const auto index = int32_t(records_.size());
      const bool is_endless = form.kind == ShapeKind::kPlane;
      records_.push_back(record_of(object, form, assets, eye));
      records_.back().owner = owner;
      bounds_.push_back(is_endless ? Box::around({}, Vec3::all(kInfinity)) : form.bounds(object.placement));
      ranking.emplace_back(decal_area(object, form), index);
      (is_endless ? endless_ : bounded).push_back(index);
    }
    has_holdouts_ |= object.holdout;
  }
  std::ranges::sort(ranking);
  for (size_t rank = 0; rank < ranking.size(); ++rank) records_[ranking[rank].second].rank = int(rank);
  tree_ = WideTree(
      bounded.size(), [&](uint32_t item) { return padded(bounds_[bounded[item]]); }, 1,
      [&](std::span<const uint32_t> items) { return bounded[items.front()]; });
}

void Geometry::apply_alpha(const Materials& materials) {
  for (size_t index = 0; index < records_.size(); ++index) {
    ObjectRecord& record = records_[index];
    if (record.roles == 0) continue;
    const auto [first, is_per_triangle] = materials.binding(int32_t(index));
    for (const uint32_t own : is_per_triangle ? record.mesh->materials() : std::vector<uint32_t>{0}) {
      const Opacity* opacity = materials.record(first + int32_t(own)).opacity;
      if (!opacity) continue;
      record.has_alpha = true;
      has_blends_ |= !opacity->cutoff;
      materials_ = &materials;
    }
  }
}

}  // namespace fieldbake

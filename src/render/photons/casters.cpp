#include "render/photons/casters.h"

namespace fieldbake {
namespace {

/// A pattern counts at its roughest, or every textured model would be a caster.
float roughness_of(const MaterialRecord& material) {
  if (!material.maps || !material.maps->specular) return material.roughness;
  return material.maps->roughness.kind == TextureRecord::kConstant ? 1 - material.roughness : 1;
}

bool is_specular(const MaterialRecord& material) {
  return material.kind == kGlass ||
         (material.kind == kPbr && (roughness_of(material) < kMirrorRoughness ||
                                    (material.maps && material.maps->transmission.factor[0] > 0)));
}

Caster caster_of(const FieldRecord& record, const FieldFacts& facts, double fade) {
  const Mat3 size = Mat3::diagonal(Vec3::all(has_sharp_outline(record) ? 1 : 1 + fade));
  return {.centre = widen_split({record.ball.centre, record.centre_rest}),
          .axes = inverse(widen_matrix(record.unit_from_world)) * size,
          .is_ball = record.outline == Level::kSphere,
          .core = facts.black_hole ? 20 * facts.black_hole->mass : 0};
}

/// Round the part of the object that is glass or a mirror, if any is.
std::optional<Caster> caster_of(const ObjectRecord& record, const Materials& materials,
                                Materials::Binding binding) {
  Box unit;
  bool is_frosted = false;
  const auto takes = [&](uint32_t own) {
    const MaterialRecord& material = materials.record(binding.first + int32_t(own));
    is_frosted |= material.kind == kGlass && material.roughness >= kMirrorRoughness;
    return is_specular(material);
  };
  if (!record.mesh) {
    const bool is_flat = record.kind == ShapeKind::kSquare || record.kind == ShapeKind::kRing;
    if (takes(0)) unit = Box::around({}, {1, is_flat ? 0.0 : 1.0, 1});
  } else if (binding.is_per_triangle ? std::ranges::any_of(record.mesh->materials(), takes) : takes(0)) {
    const Mesh& mesh = *record.mesh;
    for (uint32_t triangle = 0; triangle < mesh.model().triangles.size(); ++triangle) {
      if (binding.is_per_triangle && !takes(mesh.model().triangle_materials[triangle])) continue;
      for (const Vec3 corner : mesh.corners(triangle)) unit = merge(unit, mesh.tree().to_unit(corner));
    }
  }
  if (unit == Box{}) return std::nullopt;
  const Mat3 axes = widen_matrix(record.world_from_unit);
  return Caster{.centre = widen_split(record.centre) + axes * unit.centre(),
                .axes = axes * Mat3::diagonal(unit.size() / 2),
                .is_ball = record.kind == ShapeKind::kSphere,
                .is_frosted = is_frosted};
}

}  // namespace

double Caster::reach_along(Vec3 direction) const {
  const Vec3 parts = transpose(axes) * direction;
  return is_ball ? length(parts) : dot(abs(parts), Vec3::all(1));
}

double Caster::radius() const {
  const Vec3 half{length(axes.column(0)), length(axes.column(1)), length(axes.column(2))};
  return is_ball ? largest(half) : length(half);
}

Casters::Casters(const SceneSnapshot& scene, const FieldSet& fields, const Geometry& geometry,
                 const Materials& materials)
    : has_object(geometry.size()) {
  if (!scene.render.caustics) return;
  // It must be many footprints wide, and those are no smaller than a lattice's step, nor than a pixel.
  fade = float(std::clamp(48 / std::sqrt(double(scene.render.photons)), 0.25, 0.6));
  for (int32_t i = 0; i < int32_t(fields.facts().size()); ++i) {
    if (!fields.facts()[i].is_caster) continue;
    all.push_back(caster_of(fields.table().fields[i], fields.facts()[i], fade));
    all.back().field = i;
    has_field.resize(fields.facts().size());
    has_field[i] = true;
  }
  for (int32_t i = 0; i < int32_t(geometry.size()); ++i) {
    const ObjectRecord& record = geometry.table().objects[i];
    if (record.roles != kEitherRole || record.kind == ShapeKind::kPlane) continue;
    if (!scene.objects[record.owner].value.caustics.value_or(true)) continue;
    const std::optional<Caster> caster = caster_of(record, materials, materials.binding(i));
    if (!caster) continue;
    all.push_back(*caster);
    all.back().object = i;
    has_object[i] = true;
  }
}

}  // namespace fieldbake

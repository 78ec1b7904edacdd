// How textures and vertex colours lie on a surface, where a ray has hit it.
#include "core/ray_kernel.h"
#include "geometry/geometry.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "geometry/queries.inl"
#include "geometry/corners.inl"
#include "geometry/shapes.inl"
// clang-format on

namespace {

HWY_INLINE CornerValues corner_uvs(const Model& model, size_t set, const Hits& hits, Where lanes) {
  return gather_corners(model.uv_sets[set < model.uv_sets.size() ? set : 0], model.uv_numbering(),
                        hits.primitive.index, lanes);
}

/// A mesh without UVs is covered as a box is. This is the normal of the side that the triangle faces most.
HWY_INLINE Floats3 box_side(const CornerValues& corners) {
  const Floats3 area = cross(corners[1] - corners[0], corners[2] - corners[0]), size = abs(area);
  const Ints face = select_ints(size.x >= largest(size), 0, select_ints(size.y >= size.z, 1, 2));
  return shape_normal(ShapeKind::kCube, area, face);
}

HWY_INLINE Sample2 mesh_uv(const Mesh& mesh, const Hits& hits, size_t set, Where lanes) {
  if (!mesh.model().uv_sets.empty()) {
    const Floats3 uv = blend(corner_uvs(mesh.model(), set, hits, lanes), hits);
    return {uv.x, uv.y};
  }
  const CornerValues corners = corners_of(mesh, hits, lanes);
  const Vec3 half = max(mesh.bounds().size() / 2, Vec3::all(kShortest)) * mesh.tree().scale();
  const Floats3 across =
      (blend(corners, hits) - Floats3::splat(narrow(mesh.tree().to_unit(mesh.bounds().centre())))) *
      Floats3::splat(narrow(Vec3::all(1) / half));
  return box_uv(across, box_side(corners));
}

/// On every plain shape, a texture's right is level, and is +x where the surface is too.
HWY_INLINE Tangents upright_tangents(const Floats3& normal) {
  const Where is_level = largest(abs(without_y(normal))) <= 0;
  const Floats3 right = select(is_level, Floats3{1.0F, 0.0F, 0.0F}, {normal.z, 0.0F, -normal.x});
  return {right, cross(normal, right)};
}

HWY_INLINE Tangents shape_tangents(const ObjectRecord& object, const Hits& hits, const TwoFloat3& point) {
  const Floats3 normal = shape_normal(object.kind, to_unit(object, point), hits.primitive.index);
  // Both caps of a cylinder are covered from above.
  return upright_tangents(object.kind == ShapeKind::kCylinder ? Floats3{normal.x, abs(normal.y), normal.z}
                                                              : normal);
}

/// The file's own where it has them, and else the triangle's.
HWY_INLINE Tangents mesh_tangents(const Mesh& mesh, const Hits& hits, size_t set, Where lanes) {
  const Model& model = mesh.model();
  const CornerValues corners = corners_of(mesh, hits, lanes);
  if (model.uv_sets.empty()) return upright_tangents(box_side(corners));

  const CornerValues uvs = corner_uvs(model, set, hits, lanes);
  const Floats3 first = corners[1] - corners[0], second = corners[2] - corners[0];
  const Floats3 a = uvs[1] - uvs[0], b = uvs[2] - uvs[0];
  const Floats side = with_sign_of(a.x * b.y - a.y * b.x, 1);
  const Tangents own{(first * b.y - second * a.y) * side, (first * b.x - second * a.x) * side};
  if (model.tangents.empty()) return own;

  const auto given = [&](const std::vector<Float3>& values) HWY_ATTR {
    return blend(gather_corners(values, model.triangles, hits.primitive.index, lanes), hits);
  };
  const Floats3 right = given(model.tangents);
  const Where is_given = dot(right, right) > 0;
  return {select(is_given, right, own.right), select(is_given, given(model.bitangents), own.up)};
}

}  // namespace

void find_uv(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point, const Where& lanes,
             Sample2& uv, size_t set) {
  for_each_distinct(hits.primitive.object, lanes, [&](int32_t index, Where own) HWY_ATTR {
    const ObjectRecord& object = geometry.objects[index];
    const Sample2 some = object.mesh ? mesh_uv(*object.mesh, hits, set, own)
                                     : shape_uv(object.kind, to_unit(object, point), hits.primitive.index);
    uv = {select(own, some.u, uv.u), select(own, some.v, uv.v)};
  });
}

void find_vertex_colors(const GeometryTable& geometry, const Hits& hits, const Where& lanes, Colors& color,
                        Floats& alpha) {
  color = Colors::all(1.0F);
  alpha = 1.0F;
  for_each_distinct(hits.primitive.object, lanes, [&](int32_t index, Where own) HWY_ATTR {
    const Mesh* mesh = geometry.objects[index].mesh;
    if (!mesh || mesh->model().colors.empty()) return;
    const Model& model = mesh->model();
    const Colors some = blend(gather_corners(model.colors, model.triangles, hits.primitive.index, own), hits);
    color = select(own, max(some, Colors::zero()), color);
    alpha = select(own,
                   blend(gather_corners<3>(model.colors, model.triangles, hits.primitive.index, own), hits).x,
                   alpha);
  });
}

void find_tangents(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point, size_t set,
                   const Where& lanes, Tangents& tangents) {
  tangents = {Floats3::zero(), Floats3::zero()};
  for_each_distinct(hits.primitive.object, lanes, [&](int32_t index, Where own) HWY_ATTR {
    const ObjectRecord& object = geometry.objects[index];
    const Tangents some =
        object.mesh ? mesh_tangents(*object.mesh, hits, set, own) : shape_tangents(object, hits, point);
    tangents = {select(own, object.world_from_unit * unit(some.right), tangents.right),
                select(own, object.world_from_unit * unit(some.up), tangents.up)};
  });
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// What a surface is like where a ray has hit it.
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

/// About ten float roundings: more than finding a hit and testing the next ray can add up to.
constexpr float kRounding = 6e-7F;

/// Of any length.
HWY_INLINE Floats3 normal_to_world(const ObjectRecord& object, const Floats3& normal) {
  const Float3x3& m = object.unit_from_world;
  if (object.is_diagonal) return to_unit(object, normal);
  return Floats3::splat(m[0]) * normal.x + Floats3::splat(m[1]) * normal.y + Floats3::splat(m[2]) * normal.z;
}

/// How far along the normal rounding may take a point whose coordinates are `magnitudes` large.
HWY_INLINE Floats rounding_along(const Floats3& normal, const Floats3& magnitudes, bool is_aligned) {
  return kRounding * (is_aligned ? dot(abs(normal), magnitudes) : magnitudes.x + magnitudes.y + magnitudes.z);
}

/// All plain shapes together, since a unit normal takes longer to find than all the rest.
class ShapePoints {
 public:
  HWY_INLINE ShapePoints() : outward_{0.0F, 1.0F, 0.0F}, arms_(Floats3::zero()), is_aligned_(nowhere()) {}

  HWY_INLINE void add(const ObjectRecord& object, const Hits& hits, const TwoFloat3& point, Where lanes) {
    const Floats3 arm = point - splat(object.centre);
    outward_ = select(
        lanes, normal_to_world(object, shape_normal(object.kind, to_unit(object, arm), hits.primitive.index)),
        outward_);
    arms_ = select(lanes, abs(arm) * (object.is_vast ? 1e-7F : 1.0F), arms_);
    if (object.is_aligned) is_aligned_ = is_aligned_ | lanes;
  }

  /// Lanes without a shape face up.
  HWY_INLINE SurfacePoints points(const Floats3& travelled) const {
    const Floats3 normal = unit(outward_), magnitudes = abs(travelled) + arms_;
    return {normal,
            normal,
            Floats3::zero(),
            Floats3::zero(),
            select(is_aligned_, rounding_along(normal, magnitudes, true),
                   rounding_along(normal, magnitudes, false)),
            0};
  }

 private:
  Floats3 outward_, arms_;
  Where is_aligned_;
};

/// Hanika, "Hacking the Shadow Terminator" (2021): how far the corners' tangent planes lie above the point.
HWY_INLINE Floats3 bulge_of(const CornerValues& corners, const CornerValues& normals, const Floats3& p,
                            const Hits& hits) {
  CornerValues rises;
  for (int k = 0; k < 3; ++k) rises[k] = normals[k] * dot(corners[k] - p, normals[k]);
  return blend(rises, hits);
}

HWY_INLINE SurfacePoints on_mesh(const ObjectRecord& object, const Hits& hits, const TwoFloat3& point,
                                 Where lanes) {
  const Model& model = object.mesh->model();
  const CornerValues corners = corners_of(*object.mesh, hits, lanes);
  const Floats3 p = blend(corners, hits), arm = object.world_from_unit * p;
  const Floats3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const Floats3 face = unit(normal_to_world(object, object.mesh->is_inside_out() ? -area : area));
  const Floats3 normal = select(largest(abs(face)) > 0, face, {0.0F, 1.0F, 0.0F});

  // A triangle's test rounds by a share of its size, unless it lies square to an axis.
  const Floats3 extent = max(abs(corners[1] - corners[0]), abs(corners[2] - corners[0]));
  const Floats size = largest(abs(object.world_from_unit * extent)) + largest(abs(arm));
  const Where is_square = everywhere_if(object.is_aligned) & equal(smallest(extent), 0);
  const Floats gap = select(is_square, rounding_along(normal, abs(arm), true) + 1e-3F * kRounding * size,
                            4 * kRounding * size);
  SurfacePoints surface{normal,          normal, normal * dot(arm - (point - splat(object.centre)), normal),
                        Floats3::zero(), gap,    materials_at(*object.mesh, hits, lanes)};
  if (model.normals.empty()) return surface;

  const CornerValues normals =
      gather_corners(model.normals, model.normal_numbering(), hits.primitive.index, lanes);
  const Floats3 smooth = unit(normal_to_world(object, blend(normals, hits)));
  const Floats agreement = dot(smooth, normal);
  surface.shading_normal = select(abs(agreement) > 0, smooth, normal);
  // Where a file's normals and its winding disagree, the normals tell which side is out.
  surface.normal = select(agreement < 0, -normal, normal);
  surface.bulge = object.world_from_unit * bulge_of(corners, normals, p, hits);
  return surface;
}

}  // namespace

void describe_surface(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point,
                      const Floats3& travelled, const Where& lanes, SurfacePoints& surface) {
  ShapePoints shapes;
  Where on_meshes = nowhere();
  for_each_distinct(hits.primitive.object, lanes, [&](int32_t index, Where own) HWY_ATTR {
    if (geometry.objects[index].mesh) {
      on_meshes = on_meshes | own;
    } else {
      shapes.add(geometry.objects[index], hits, point, own);
    }
  });
  surface = shapes.points(zero_unless(lanes, travelled));
  for_each_distinct(hits.primitive.object, on_meshes, [&](int32_t index, Where own) HWY_ATTR {
    const SurfacePoints some = on_mesh(geometry.objects[index], hits, point, own);
    surface = {
        select(own, some.normal, surface.normal), select(own, some.shading_normal, surface.shading_normal),
        select(own, some.snap, surface.snap),     select(own, some.bulge, surface.bulge),
        select(own, some.gap, surface.gap),       select_ints(own, some.material, surface.material)};
  });
  // Two floats run out of digits too.
  surface.gap += 1e-13F * dot(abs(surface.normal), abs(point.high)) + 1e-30F;
}

void refine_distance(const GeometryTable& geometry, const Hits& hits, const TwoFloat3& point,
                     const Floats3& direction, const Where& lanes, Floats& further) {
  further = 0.0F;
  for_each_distinct(hits.primitive.object, lanes, [&](int32_t index, Where own) HWY_ATTR {
    const ObjectRecord& object = geometry.objects[index];
    if (object.mesh) return;
    const Floats doubt = 100 * kRounding * (hits.distance + largest(abs(point - splat(object.centre))));
    ShapeHits<float> precise{};
    hit_shape_precisely(object, point, direction, -doubt, precise);
    further = select(own & (precise.distance < doubt), precise.distance, further);
  });
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

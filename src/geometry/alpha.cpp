// An object's surfaces are peeled off from near to far, so the order in which its tree finds them never
// matters.
#include "core/ray_kernel.h"
#include "geometry/geometry.h"
#include "material/materials.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "material/texels.inl"
#include "material/baked_color.inl"
#include "material/patterns.inl"
#include "geometry/queries.inl"
#include "geometry/alpha.inl"
#include "geometry/corners.inl"
#include "geometry/shapes.inl"
#include "geometry/surface_textures.inl"
#include "geometry/tree_walk.inl"
#include "geometry/triangles.inl"
// clang-format on

namespace {

/// More than the share by which a distance rounds.
constexpr float kSlack = 4e-6F;

/// Shows a search the boxes from `start` on, so that those of layers already peeled are not opened again.
struct WalkFrom {
  TriangleSearch& search;
  Floats start;
  Spilled<float> reach{rest()};

  HWY_INLINE Floats rest() const { return search.reach.lanes() * (1 + kSlack) - start; }
  HWY_INLINE void visit(int32_t leaf, Where lanes) {
    search.visit(leaf, lanes);
    reach = rest();
  }
  HWY_INLINE void visit_alone(int32_t leaf, int lane) {
    search.visit_alone(leaf, lane);
    reach = rest();
  }
};

class Layers {
 public:
  HWY_INLINE Layers(const GeometryTable& geometry, int32_t index, const Rays& rays, Floats reach)
      : geometry_(geometry),
        object_(geometry.objects[index]),
        index_(index),
        rays_(rays),
        origin_(to_unit(object_, rays.origin)),
        direction_(to_unit(object_, rays.direction)),
        reach_(reach),
        hits_{0.0F, {index, std::numeric_limits<int32_t>::max()}},
        material_(-1),
        opacity_(0.0F) {}

  /// Takes `lanes` on to their next surfaces, and leaves those that have one.
  HWY_NOINLINE void advance(Where& lanes) {
    const Floats distance_before = hits_.distance;
    const Ints material_before = select_ints(opacity_ > 0, material_, -1);
    hits_ = object_.mesh ? next_triangle(lanes) : next_face();
    lanes = lanes & (hits_.distance < reach_);
    if (none(lanes)) return;
    material_ = object_.mesh ? materials_at(*object_.mesh, hits_, lanes) : 0;
    // A ray through an edge meets the triangles on both sides of it, which are one surface.
    is_repeat_ =
        same(material_, material_before) & (hits_.distance <= distance_before * (1 + kSlack) + object_.tie);
    look_up_opacity(lanes & !is_repeat_);
  }

  HWY_INLINE const Hits& hits() const { return hits_; }
  HWY_INLINE Floats opacity() const { return zero_unless(!is_repeat_, opacity_); }

  /// Tells this surface from all others. A ray may meet one face of a round shape twice, from either side.
  HWY_INLINE Bits identity() const {
    Ints surface = hits_.primitive.index;
    if (!object_.mesh) {
      const Floats3 normal = shape_normal(object_.kind, origin_ + direction_ * hits_.distance, surface);
      surface = select_ints(dot(normal, direction_) > 0, surface + 3, surface);
    }
    return hash(hash(Bits(uint32_t(index_))) + bit_cast<uint32_t>(surface));
  }

 private:
  HWY_INLINE Hits next_triangle(Where lanes) const {
    const TriangleTree& tree = object_.mesh->tree();
    TriangleSearch search(tree, origin_, direction_, reach_,
                          select_ints(same(rays_.from.object, index_), rays_.from.index, -1), false);
    search.resume_after(hits_.distance, hits_.primitive.index);
    WalkFrom walk{search, zero_unless(lanes, hits_.distance * (1 - kSlack))};
    const Floats3 skipped = direction_ * walk.start;
    TreeWalk(tree.tree(), origin_ + skipped, direction_, (abs(origin_) + abs(skipped)) * kSlack, walk)
        .run(lanes);
    return search.hits(index_);
  }

  HWY_INLINE Hits next_face() const {
    const Floats least = hits_.distance * (1 + kSlack) + 1e-30F;
    ShapeHits<float> hits{};
    if (object_.is_vast) {
      hit_shape_precisely(object_, rays_.origin, rays_.direction, least, hits);
    } else {
      hits = hit_shape(object_, origin_, direction_, least);
    }
    return {hits.distance, {index_, to_ints(hits.face)}};
  }

  HWY_INLINE void look_up_opacity(Where lanes) {
    const TwoFloat3 position = rays_.origin + rays_.direction * zero_unless(lanes, hits_.distance);
    TexturePoints point{position, 0.25F * kSlack * hits_.distance};
    const SurfaceTextures textures{geometry_, hits_, point};
    for_each_material(*geometry_.materials, index_, material_, lanes,
                      [&](const MaterialRecord& material, Where own) HWY_ATTR {
                        Floats alpha = 1.0F;
                        if (const Opacity* opacity = material.opacity) {
                          if (opacity->alpha.image) find_uv(geometry_, hits_, position, own, point.uv);
                          Colors color;
                          if (opacity->takes_vertex_alpha)
                            find_vertex_colors(geometry_, hits_, own, color, alpha);
                          alpha *= textures.share(opacity->alpha, own);
                          if (opacity->cutoff) alpha = zero_unless(alpha >= *opacity->cutoff, 1.0F);
                        }
                        opacity_ = select(own, alpha, opacity_);
                      });
  }

  const GeometryTable& geometry_;
  const ObjectRecord& object_;
  int32_t index_;
  const Rays& rays_;
  Floats3 origin_, direction_;  ///< in the object's own coordinates
  Floats reach_;
  Hits hits_;
  Ints material_;
  Floats opacity_;
  Where is_repeat_;
};

}  // namespace

void hit_with_alpha(const GeometryTable& geometry, int32_t index, const Rays& rays, const Bits* given_seed,
                    const Floats& reach, const Where& wanted, Hits& hits) {
  const Bits seed = given_seed            ? *given_seed
                    : geometry.has_blends ? hash_ray(rays.origin, rays.direction)
                                          : 0U;
  Layers layers(geometry, index, rays, reach);
  hits = {kEndless};
  for (Where lanes = wanted; any(lanes);) {
    layers.advance(lanes);
    if (none(lanes)) return;
    const Where stops = lanes & (unit_of(hash(seed + layers.identity())) < layers.opacity());
    hits = select(stops, layers.hits(), hits);
    lanes = lanes & !stops;
  }
}

void transmit_with_alpha(const GeometryTable& geometry, int32_t index, const Rays& rays, const Where& wanted,
                         Floats& share) {
  Layers layers(geometry, index, rays, rays.reach);
  share = 1.0F;
  for (Where lanes = wanted; any(lanes); lanes = lanes & (share > 0)) {
    layers.advance(lanes);
    if (any(lanes)) share = select(lanes, share * (1 - layers.opacity()), share);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

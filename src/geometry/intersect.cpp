// Rays among all of a scene's objects.
#include "core/ray_kernel.h"
#include "geometry/geometry.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "geometry/queries.inl"
#include "geometry/alpha.inl"
#include "geometry/shapes.inl"
#include "geometry/tree_walk.inl"
#include "geometry/triangles.inl"
// clang-format on

namespace {

/// Surfaces coincide if their distances differ by no more than this share, plus the objects' own `tie`.
constexpr float kTie = 2e-6F;

HWY_NOINLINE void hit_mesh(const ObjectRecord& object, int32_t index, const Rays& rays, const Floats& reach,
                           bool stops_at_any, const Where& lanes, Hits& hits) {
  const Floats3 origin = to_unit(object, rays.origin), direction = to_unit(object, rays.direction);
  const TriangleTree& tree = object.mesh->tree();
  TriangleSearch search(tree, origin, direction, reach,
                        select_ints(same(rays.from.object, index), rays.from.index, -1), stops_at_any);
  if (const WideNode& root = tree.tree().nodes.front(); root.count == 1) {
    search.visit(~root.child[0], lanes);
  } else {
    TreeWalk(tree.tree(), origin, direction, Floats3::zero(), search).run(lanes);
  }
  hits = search.hits(index);
}

/// What every search is given.
struct Query {
  const GeometryTable& geometry;
  const Rays& rays;
  const Bits* seed = nullptr;
};

/// The distance is not below `reach` where the object is missed.
HWY_INLINE Hits hit_object(const Query& query, const ObjectRecord& object, int32_t index, Floats reach,
                           bool stops_at_any, Where lanes) {
  const Rays& rays = query.rays;
  if (object.has_alpha) [[unlikely]] {
    Hits hits{};
    hit_with_alpha(query.geometry, index, rays, query.seed, reach, lanes, hits);
    return hits;
  }
  if (object.mesh) {
    Hits hits{};
    hit_mesh(object, index, rays, reach, stops_at_any, lanes, hits);
    return hits;
  }
  ShapeHits<float> hits{};
  if (object.is_vast) {
    hit_shape_precisely(object, rays.origin, rays.direction, 0.0F, hits);
  } else {
    hits = hit_shape(object, to_unit(object, rays.origin), to_unit(object, rays.direction), 0.0F);
  }
  return {hits.distance, {index, to_ints(hits.face)}};
}

/// Shows each object in that role to `search.test(object, its index, lanes)`, within `search.reach`.
template <class Search>
class ObjectWalk {
 public:
  HWY_INLINE ObjectWalk(const GeometryTable& geometry, Role role, Search& search)
      : reach(search.reach), geometry_(geometry), role_(role), search_(search) {}

  HWY_INLINE void run(const Rays& rays, Floats margin, Where lanes) {
    for (const int32_t object : geometry_.endless) visit(object, lanes);
    if (geometry_.tree->nodes.empty()) return;
    TreeWalk(*geometry_.tree, rounded(rays.origin), rays.direction, Floats3::all(margin), *this).run(lanes);
  }

  HWY_NOINLINE void visit(int32_t index, const Where& lanes) {
    const ObjectRecord& object = geometry_.objects[index];
    if (object.roles & role_) search_.test(object, index, lanes);
  }
  HWY_INLINE void visit_alone(int32_t index, int lane) { visit(index, only_lane(lane)); }

  Spilled<float>& reach;

 private:
  const GeometryTable& geometry_;
  Role role_;
  Search& search_;
};

/// Finds the nearest hit, and notes every lane in which another surface may coincide with it.
struct NearestSearch : Query {
  Hits& hits;
  Spilled<float> reach{rays.reach};
  Floats nearest_tie = 0.0F;
  Where is_tied = nowhere();

  HWY_INLINE void test(const ObjectRecord& object, int32_t index, Where lanes) {
    const Floats limit = min(reach.lanes() + object.tie, rays.reach);
    const Hits own = hit_object(*this, object, index, limit, false, lanes);
    lanes = lanes & (own.distance < limit);
    if (none(lanes)) return;
    const Floats tie = 2 * kTie * hits.distance + max(nearest_tie, object.tie);
    is_tied = is_tied | (lanes & hits.found() & (abs(own.distance - hits.distance) <= tie));
    const Where is_nearer = lanes & (own.distance < hits.distance);
    hits = select(is_nearer, own, hits);
    nearest_tie = select(is_nearer, object.tie, nearest_tie);
    reach = hits.distance * (1 + 2 * kTie);
  }
};

/// Of the surfaces that coincide with the nearest, takes the one of the lowest rank. It keeps the nearest
/// distance, so that rays which leave it clear all of them.
struct RankSearch : Query {
  Hits& hits;
  Spilled<float> reach{hits.distance * (1 + kTie)};
  Ints rank = std::numeric_limits<int32_t>::max();

  HWY_INLINE void test(const ObjectRecord& object, int32_t index, Where lanes) {
    const Floats limit = min(reach.lanes() + object.tie, rays.reach);
    Hits own = hit_object(*this, object, index, limit, false, lanes);
    const Where wins = lanes & (own.distance < limit) & below(object.rank, rank);
    own.distance = hits.distance;
    hits = select(wins, own, hits);
    rank = select_ints(wins, object.rank, rank);
  }
};

struct BlockerSearch : Query {
  Spilled<float> reach{rays.reach};

  HWY_INLINE void test(const ObjectRecord& object, int32_t index, Where lanes) {
    const Floats limit = reach.lanes();
    reach =
        select(lanes & (hit_object(*this, object, index, limit, true, lanes).distance < limit), -1.0F, limit);
  }
};

/// Adds up optical depths as whole numbers, whose sum is the same in any order.
struct TransmittanceSearch : Query {
  static constexpr float kSteps = 1 << 22;  ///< to an optical depth of 1
  static constexpr int32_t kOpaque = 30 << 22;

  Spilled<float> reach{max(rays.reach, 0.0F)};
  Ints depth = 0;

  HWY_INLINE void test(const ObjectRecord& object, int32_t index, Where lanes) {
    Floats share;
    if (object.has_alpha) {
      transmit_with_alpha(geometry, index, rays, lanes, share);
    } else {
      share = zero_unless(!(hit_object(*this, object, index, rays.reach, true, lanes).distance < rays.reach),
                          1.0F);
    }
    depth =
        min(depth + to_ints(zero_unless(lanes & (share < 1), -kSteps * log(max(share, 1e-20F)))), kOpaque);
    reach = select(same(depth, kOpaque), -1.0F, reach.lanes());
  }
};

struct ProximitySearch {
  const Rays& rays;
  Floats margin;
  Spilled<float> reach{rays.reach};

  HWY_INLINE void test(const ObjectRecord& object, int32_t, Where lanes) {
    const Floats3 arm = rays.origin - splat(object.centre), step = rays.direction * rays.reach;
    const Floats3 start = to_unit(object, arm), along = to_unit(object, step);
    const Floats3 world_slack = Floats3::all(margin) + (abs(arm) + abs(step)) * 1e-6F;
    const auto slack_along = [&](int axis) HWY_ATTR {
      return dot(abs(Floats3::splat(object.unit_from_world[axis])), world_slack);
    };
    const Floats3 slack{slack_along(0), slack_along(1), slack_along(2)};
    if (object.mesh) {
      TriangleProximity proximity(object.mesh->tree(), start, along, slack);
      TreeWalk(object.mesh->tree().tree(), start, along, slack, proximity).run(lanes);
      lanes = lanes & (proximity.reach.lanes() < 0);
    } else {
      lanes = lanes & is_near_shape(object, start, along, slack);
    }
    reach = select(lanes, -1.0F, reach.lanes());
  }
};

HWY_NOINLINE void break_ties(const Query& query, Role role, const Where& lanes, Hits& hits) {
  RankSearch search{query, hits};
  ObjectWalk(query.geometry, role, search).run(query.rays, 0.0F, lanes);
}

}  // namespace

void intersect(const GeometryTable& geometry, Role role, const Rays& rays, const Where& lanes, Hits& hits,
               const Bits* seed) {
  hits = {rays.reach};
  NearestSearch search{{geometry, rays, seed}, hits};
  ObjectWalk(geometry, role, search).run(rays, 0.0F, lanes);
  if (any(search.is_tied)) break_ties(search, role, search.is_tied, hits);
}

void keep_unblocked(const GeometryTable& geometry, Role role, const Rays& rays, Where& lanes) {
  if (none(lanes)) return;
  BlockerSearch search{{geometry, rays}};
  search.reach = max(rays.reach, 0.0F);
  ObjectWalk(geometry, role, search).run(rays, 0.0F, lanes);
  lanes = lanes & (search.reach.lanes() >= 0);
}

void find_transmittance(const GeometryTable& geometry, Role role, const Rays& rays, const Where& lanes,
                        Floats& share) {
  TransmittanceSearch search{{geometry, rays}};
  ObjectWalk(geometry, role, search).run(rays, 0.0F, lanes);
  share = zero_unless(lanes & (search.reach.lanes() >= 0),
                      exp(to_floats(search.depth) * (-1 / TransmittanceSearch::kSteps)));
}

void keep_near(const GeometryTable& geometry, Role role, const Rays& rays, const Floats& margin,
               Where& lanes) {
  ProximitySearch search{rays, margin};
  ObjectWalk(geometry, role, search).run(rays, margin, lanes);
  lanes = lanes & (search.reach.lanes() < 0);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// The objects that a wind goes round, along the grid's own axes.
#pragma once

#include <optional>

#include "bake/bake.h"
#include "bake/curl/distance_memo.h"
#include "bake/curl/settings.h"

namespace fieldbake {

/// Directions that are within this many radians count as parallel.
inline constexpr double kParallel = 1e-9;

/// What lies below an endless plane.
struct HalfSpace {
  Vec3 point, normal;

  double distance(Vec3 p) const { return dot(p - point, normal); }
};

/// An object, or one of its copies in the neighbouring tiles.
struct Obstacle {
  const Solid* solid = nullptr;  ///< unless it is a half-space
  std::optional<HalfSpace> half_space;
  Vec3 shift;  ///< of a copy from its object; for a ceiling, from there to the next tile's floor
  Box box;
  bool is_smooth = false;            ///< whether its normals turn gently everywhere
  std::optional<Digest> still_mesh;  ///< a key, if it is a mesh that stays where it is
  DistanceMemo* memo = nullptr;
};

/// How a point stands to an obstacle in range.
struct Contact {
  size_t obstacle;
  Nearest nearest;
  double openness;  ///< the share of the potential's tangential part that is left: 0 on the surface, up to 1
};

using Contacts = std::vector<Contact>;

class Obstacles {
 public:
  Obstacles(const CurlSettings& curl, const GridLayout& layout, const BakeContext& context);

  const std::vector<Obstacle>& all() const { return all_; }
  double range() const { return range_; }
  /// How far out the potential is held still, so that differences between cells give 0 in every cell inside.
  double skin() const { return skin_; }

  /// The objects that are too far from the grid to turn its wind.
  const std::vector<ObjectName>& out_of_range() const { return out_of_range_; }
  /// The tilted endless planes of a wind that should tile.
  const std::vector<ObjectName>& untileable() const { return untileable_; }

  /// Has the distances to still meshes kept in `memos`, which must outlive this. Takes any that are `known`.
  void remember(DistanceMemos& memos, const DistanceMemos& known);
  /// The most that those take.
  double memo_bytes() const;

  /// Those that may be in range of some point of the box.
  std::vector<size_t> around(const Box& box) const;
  /// Replaces `contacts` with those of `candidates` that are in range of `p`.
  void find(Vec3 p, std::span<const size_t> candidates, Contacts& contacts) const;
  /// The contact at `p`, for a small `step` on.
  Contact moved(const Contact& contact, Vec3 p, Vec3 step) const;

  /// A potential whose curl runs along all the surfaces.
  Vec3 steer(Vec3 potential, const Contacts& contacts) const;

 private:
  bool is_in_range(const Solid& solid) const;
  void add_half_space(const Solid& solid, const ObjectName& name);
  void add_solid(const Solid& solid, std::optional<Digest> still_mesh);
  Nearest nearest(const Obstacle& obstacle, Vec3 p) const;
  Contact contact(size_t obstacle, const Nearest& nearest) const;

  GridLayout layout_;
  double skin_ = 0, range_;
  Vec3 sealed_;  ///< 1 along each axis where a floor lies between one tile and the next
  std::vector<Obstacle> all_;
  std::vector<ObjectName> out_of_range_, untileable_;
};

}  // namespace fieldbake

#include "bake/curl/flow.h"

#include "bake/curl/wind.h"
#include "core/random.h"

namespace fieldbake {
namespace {

constexpr size_t kNoCluster = SIZE_MAX;
constexpr double kThinnest = 1e-3;  ///< of a shape's longest side, so that no weight is infinite
constexpr Mat3 kFlat = Mat3::diagonal({1, 1, 0});

Mat3 outer(Vec3 a, Vec3 b) { return {{b * a.x, b * a.y, b * a.z}}; }

/// a + s b
Mat3 plus(const Mat3& a, double s, const Mat3& b) {
  return {{a.rows[0] + s * b.rows[0], a.rows[1] + s * b.rows[1], a.rows[2] + s * b.rows[2]}};
}

bool touch(const Obstacle& a, const Obstacle& b, double gap) {
  if (a.half_space && b.half_space) {
    const bool facing = length(a.half_space->normal + b.half_space->normal) < kParallel;
    return !facing || a.half_space->distance(b.half_space->point) < gap;
  }
  if (b.half_space) return touch(b, a, gap);
  if (a.half_space) {
    return a.half_space->distance(b.box.centre()) - dot(b.box.size() / 2, abs(a.half_space->normal)) < gap;
  }
  return largest(max(a.box.min - b.box.max, b.box.min - a.box.max)) < gap;
}

bool runs_along(Vec3 velocity, const HalfSpace& plane) {
  return std::abs(dot(plane.normal, normalize(velocity))) < kParallel;
}

/// Floors are all parallel. With a skin there are none, since the wind must come to rest on it.
std::vector<bool> find_floors(const Obstacles& obstacles, Vec3 velocity) {
  std::vector<bool> floors;
  Vec3 up;
  for (const Obstacle& obstacle : obstacles.all()) {
    const std::optional<HalfSpace>& plane = obstacle.half_space;
    floors.push_back(plane && obstacles.skin() == 0 && runs_along(velocity, *plane) &&
                     length(cross(plane->normal, up)) < kParallel);
    if (plane && floors.back()) up = plane->normal;
  }
  return floors;
}

}  // namespace

Flow::LinearPotential Flow::LinearPotential::with_curl(Vec3 curl, Vec3 centre, const Mat3& m) {
  const auto [a, b, c] = plus(Mat3::diagonal(Vec3::all(m.rows[0].x + m.rows[1].y + m.rows[2].z)), -1, m).rows;
  return {centre, m,
          (cross(b, c) * curl.x + cross(c, a) * curl.y + cross(a, b) * curl.z) / dot(a, cross(b, c))};
}

Flow::Flow(Vec3 velocity, const Obstacles& obstacles, const GridLayout& layout)
    : velocity_(velocity),
      open_(LinearPotential::with_curl(velocity, layout.bounds.centre(),
                                       layout.dimensions == 3 ? Mat3{} : kFlat)),
      cluster_of_(obstacles.all().size(), kNoCluster) {
  if (velocity == Vec3{}) return;
  const std::vector<bool> floors = find_floors(obstacles, velocity);
  for (size_t i = 0; i < cluster_of_.size(); ++i) {
    if (cluster_of_[i] == kNoCluster) clusters_.push_back(gather(i, obstacles, layout, floors));
  }
}

Flow::Cluster Flow::gather(size_t first, const Obstacles& obstacles, const GridLayout& layout,
                           const std::vector<bool>& floors) {
  const std::vector<Obstacle>& all = obstacles.all();
  const double gap = std::max(obstacles.range() / 4, 3 * obstacles.skin());
  Cluster cluster{.is_floor = floors[first]};
  std::vector<size_t> members{first};
  cluster_of_[first] = clusters_.size();
  for (size_t done = 0; done < members.size() && !cluster.is_floor; ++done) {
    for (size_t i = 0; i < all.size(); ++i) {
      if (!touch(all[members[done]], all[i], gap)) continue;
      if (floors[i] && std::ranges::count(cluster.stands_on, i) == 0) cluster.stands_on.push_back(i);
      if (floors[i] || cluster_of_[i] != kNoCluster) continue;
      cluster_of_[i] = clusters_.size();
      members.push_back(i);
    }
  }

  if (layout.dimensions == 2) cluster.stands_on.resize(std::min<size_t>(cluster.stands_on.size(), 1));
  cluster.potential = smallest_potential(members, cluster.stands_on, obstacles, layout);
  return cluster;
}

Flow::LinearPotential Flow::smallest_potential(std::span<const size_t> members,
                                               std::span<const size_t> floors, const Obstacles& obstacles,
                                               const GridLayout& layout) const {
  const std::vector<Obstacle>& all = obstacles.all();
  Box box;
  std::optional<HalfSpace> plane;
  for (const size_t i : members) {
    const Obstacle& member = all[i];
    box = merge(box, member.box);
    if (!plane && member.half_space)
      plane = {member.half_space->point + member.shift, member.half_space->normal};
  }
  // Of something larger than the grid, only the part near it matters.
  const Box near = layout.bounds.grown(obstacles.range());
  for (int axis = 0; axis < 3; ++axis) {
    if (box.size()[axis] <= near.size()[axis]) continue;
    box.min[axis] = std::max(box.min[axis], near.min[axis]);
    box.max[axis] = std::min(box.max[axis], near.max[axis]);
  }

  // What runs right through a tile along two axes must be passed as a plane is, for the detour to repeat.
  const Vec3 cover = box.size() / layout.bounds.size();
  for (int axis = 0; layout.tiles && layout.dimensions == 3 && !plane && axis < 3; ++axis) {
    if (cover[(axis + 1) % 3] >= 1 && cover[(axis + 2) % 3] >= 1) plane = {box.centre(), Mat3{}.rows[axis]};
  }
  if (plane && floors.empty() && runs_along(velocity_, *plane)) {
    return {plane->point, outer(plane->normal, plane->normal), velocity_};
  }

  // Weights of one over the sides squared give the smallest potential on the box: the shortest way round.
  const Vec3 sides = max(box.size() / std::max(largest(box.size()), 1e-300), Vec3::all(kThinnest));
  Mat3 m = plane ? plus(outer(plane->normal, plane->normal), square(kThinnest), {})
                 : Mat3::diagonal(Vec3::all(1) / (sides * sides));
  Vec3 centre = plane ? plane->point : box.centre();

  if (layout.dimensions == 2) m = kFlat;
  if (const auto floor = floors.empty() ? std::nullopt : all[floors[0]].half_space) {
    // The potential must point along the floor's normal all over it; between two floors, everywhere.
    const Mat3 upward = outer(floor->normal, floor->normal), level = plus({}, -1, upward);
    m = plus(level * m * level, floors.size() == 1 ? 1 : 0, upward * m * upward);
    centre = centre - floor->normal * floor->distance(centre);
  }
  return LinearPotential::with_curl(velocity_, centre, m);
}

Vec3 Flow::detour(Vec3 p, const Contacts& contacts) const {
  Vec3 sum;
  if (clusters_.empty()) return sum;
  for (auto contact = contacts.begin(); contact != contacts.end(); ++contact) {
    const size_t index = cluster_of_[contact->obstacle];
    const Cluster& cluster = clusters_[index];
    if (contact->openness == 0) return -cluster.potential.at(p);
    const auto is_member = [&](const Contact& other) { return cluster_of_[other.obstacle] == index; };
    if (cluster.is_floor || std::any_of(contacts.begin(), contact, is_member)) continue;

    double open = 1;
    for (const Contact& other : contacts) open *= is_member(other) ? other.openness : 1;
    // The share is 1 on this cluster's surface, and 0 on any other's.
    double share = 1 - open;
    for (const Contact& other : contacts) {
      if (is_member(other) || std::ranges::count(cluster.stands_on, other.obstacle) > 0) continue;
      share *= other.openness > 0 ? other.openness / mix(open, 1.0, other.openness) : 0;
    }
    sum += cluster.potential.at(p) * -share;
  }
  return sum;
}

bool blows_backward(const Flow& flow, const Obstacles& obstacles, const GridLayout& layout) {
  constexpr int kSamples = 1024;
  constexpr double kBackward = 0.1;  // of the wind's speed
  const Vec3 wind = flow.velocity();
  if (wind == Vec3{}) return false;
  const std::vector<size_t> candidates = obstacles.around(layout.bounds);
  const double step = 1e-4 * obstacles.range();
  Contacts contacts;
  for (uint64_t sample = 0; sample < kSamples; ++sample) {
    const auto pick = [&](int axis) { return int(scramble(3 * sample + axis) % layout.size[axis]); };
    const Vec3 p = layout.centre(pick(0), pick(1), pick(2));
    obstacles.find(p, candidates, contacts);
    if (std::ranges::any_of(contacts, [&](const Contact& at) { return at.nearest.distance < 2 * step; }))
      continue;
    const auto detour = [&](Vec3 offset) {
      Contacts moved = contacts;
      for (Contact& contact : moved) contact = obstacles.moved(contact, p, offset);
      return flow.detour(p + offset, moved);
    };
    std::array<Vec3, 3> by;
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      by[axis] = (detour(Mat3{}.rows[axis] * step) - detour(Mat3{}.rows[axis] * -step)) / (2 * step);
    }
    if (dot(wind + curl_of(by), wind) < -kBackward * dot(wind, wind)) return true;
  }
  return false;
}

}  // namespace fieldbake

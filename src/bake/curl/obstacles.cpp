#include "bake/curl/obstacles.h"

#include "bake/noise/fractal.h"
#include "bake/states.h"

namespace fieldbake {
namespace {

/// Bridson, Hourihan and Nordenstam 2007. Its slope at 0 is what lets the wind slip along a surface.
double ramp(double r) {
  r = std::clamp(r, 0.0, 1.0);
  return r * (15 + r * r * (3 * r * r - 10)) / 8;
}

bool overlap(const Box& a, const Box& b) { return smallest(min(a.max, b.max) - max(a.min, b.min)) >= 0; }

constexpr Box kEverywhere{Vec3::all(-kInfinity), Vec3::all(kInfinity)};

}  // namespace

Obstacles::Obstacles(const CurlSettings& curl, const GridLayout& layout, const BakeContext& context)
    : layout_(layout), range_(curl.obstacle_range.value_or(1 / largest(frequency_of(curl.noise, layout)))) {
  if (curl.derivative == Derivative::kGrid) {
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      if (layout.size[axis] > 1) skin_ = std::max(skin_, layout.cell_size()[axis]);
    }
    range_ = std::max(range_, 3 * skin_);
  }
  std::set<std::string> seen;
  for (const ObjectName& name : curl.obstacles) {
    if (!seen.insert(name.text).second) continue;
    const Solid& solid = context.solid(name);
    if (!is_in_range(solid)) {
      out_of_range_.push_back(name);
    } else if (solid.is_endless()) {
      add_half_space(solid, name);
    } else {
      const bool is_still_mesh = solid.model() && !context.moves(name);
      add_solid(solid, is_still_mesh ? std::optional(context.key_of({.objects = {name}})) : std::nullopt);
    }
  }
  // What stands on the next tile's floor must not be felt through this one's ceiling.
  std::erase_if(all_, [&](const Obstacle& copy) { return copy.solid && copy.shift * sealed_ != Vec3{}; });
}

bool Obstacles::is_in_range(const Solid& solid) const {
  const Box grid{layout_.world_from_grid(layout_.bounds.min), layout_.world_from_grid(layout_.bounds.max)};
  if (!solid.is_endless()) return overlap(solid.bounds().grown(range_), grid);
  const auto [distance, normal] = solid.nearest(grid.centre());
  return distance - dot(grid.size() / 2, abs(normal)) < range_;
}

void Obstacles::add_half_space(const Solid& solid, const ObjectName& name) {
  const Vec3 middle = layout_.bounds.centre(), half = layout_.bounds.size() / 2;
  const auto [distance, world_normal] = solid.nearest(layout_.world_from_grid(middle));
  const double steepness = length(layout_.along_grid(world_normal));
  if (steepness < kParallel) {
    // A 2D wind already runs along a plane that is level with it, unless it is buried.
    const HalfSpace all{middle + Vec3{2 * half.x + range_, 0, 0}, {1, 0, 0}};
    if (distance < -kParallel * range_) all_.push_back({.half_space = all, .box = kEverywhere});
    return;
  }
  const Vec3 normal = layout_.along_grid(world_normal) / steepness;
  const double height = distance / steepness, depth = dot(half, abs(normal));
  if (height - depth >= range_) return;
  const auto add = [&](Vec3 point, Vec3 up, Vec3 shift) {
    all_.push_back(
        {.half_space = HalfSpace{point, up}, .shift = shift, .box = kEverywhere, .is_smooth = true});
  };
  add(middle - normal * height, normal, {});

  if (!layout_.tiles) return;
  if (largest(abs(normal)) > 1 - kParallel) {
    // The floor of the next tile up is this one's ceiling.
    const double headroom = std::max(depth, height);
    add(middle + normal * headroom, -normal, normal * (2 * depth - height - headroom));
    if (height - depth < kParallel * range_) sealed_[largest_axis(abs(normal))] = 1;
  } else {
    untileable_.push_back(name);
  }
}

void Obstacles::add_solid(const Solid& solid, std::optional<Digest> still_mesh) {
  const Box box{layout_.grid_from_world(solid.bounds().min), layout_.grid_from_world(solid.bounds().max)};

  // A tile repeats an object along each axis that it fits in; along the others it runs through already.
  const Vec3 side = layout_.bounds.size();
  const auto copies = [&](int axis) {
    return int(layout_.tiles && axis < layout_.dimensions && box.size()[axis] < side[axis]);
  };
  for (int k = -copies(2); k <= copies(2); ++k) {
    for (int j = -copies(1); j <= copies(1); ++j) {
      for (int i = -copies(0); i <= copies(0); ++i) {
        const Vec3 shift = side * Vec3{double(i), double(j), double(k)};
        const Box copy{box.min + shift, box.max + shift};
        // Those just out of range may still touch one that is in it, and so count for `flow`.
        if (!overlap(copy.grown(2 * range_), layout_.bounds)) continue;
        all_.push_back({&solid, {}, shift, copy, layout_.dimensions == 3 && solid.is_smooth(), still_mesh});
      }
    }
  }
}

void Obstacles::remember(DistanceMemos& memos, const DistanceMemos& known) {
  for (Obstacle& obstacle : all_) {
    if (!obstacle.still_mesh) continue;
    const Digest key =
        obstacle.still_mesh->then(key_of(layout_)).then(bytes_of(std::array{obstacle.shift})).then(range_);
    std::shared_ptr<DistanceMemo>& memo = memos[key];
    if (!memo && known.contains(key)) memo = known.at(key);
    if (!memo) memo = std::make_shared<DistanceMemo>(layout_, obstacle.box.grown(range_));
    obstacle.memo = memo.get();
  }
}

double Obstacles::memo_bytes() const {
  double bytes = 0;
  for (const Obstacle& obstacle : all_) {
    if (obstacle.still_mesh) bytes += DistanceMemo::bytes_for(layout_, obstacle.box.grown(range_));
  }
  return bytes;
}

std::vector<size_t> Obstacles::around(const Box& box) const {
  std::vector<size_t> indices;
  for (size_t i = 0; i < all_.size(); ++i) {
    if (overlap(all_[i].box.grown(range_), box)) indices.push_back(i);
  }
  return indices;
}

void Obstacles::find(Vec3 p, std::span<const size_t> candidates, Contacts& contacts) const {
  contacts.clear();
  for (const size_t i : candidates) {
    if (distance(all_[i].box, p) >= range_) continue;
    const auto search = [&] { return nearest(all_[i], p); };
    const Nearest near = all_[i].memo ? all_[i].memo->at(p, search) : search();
    if (near.distance < range_) contacts.push_back(contact(i, near));
  }
}

Contact Obstacles::moved(const Contact& from, Vec3 p, Vec3 step) const {
  const Obstacle& obstacle = all_[from.obstacle];
  if (obstacle.is_smooth) return contact(from.obstacle, nearest(obstacle, p + step));
  // Only the distance matters here, and asking a mesh again is slow.
  return contact(from.obstacle,
                 {from.nearest.distance + dot(from.nearest.normal, step), from.nearest.normal});
}

// The curl has no part along the normal wherever the potential has no other. Each obstacle hands back the
// normal part that its own ramp took, but ramped by all the others, so that this holds on every surface.
// At an edge the normal turns so fast that the wind would be infinite, so shapes with edges hand back
// nothing.
Vec3 Obstacles::steer(Vec3 potential, const Contacts& contacts) const {
  double open = 1;
  Vec3 kept;
  for (const auto& [obstacle, near, openness] : contacts) {
    if (openness == 0) return {};
    kept = kept * openness;
    if (all_[obstacle].is_smooth) {
      // Differences between cells would take a sudden end at the skin for wind.
      const double fade = skin_ > 0 ? ramp((near.distance - skin_) / (4 * skin_)) : 1;
      kept += near.normal * (dot(near.normal, potential) * open * (1 - openness) * fade);
    }
    open *= openness;
  }
  return potential * open + kept;
}

Nearest Obstacles::nearest(const Obstacle& obstacle, Vec3 p) const {
  if (obstacle.half_space) return {obstacle.half_space->distance(p), obstacle.half_space->normal};
  const Nearest near = obstacle.solid->nearest(layout_.world_from_grid(p - obstacle.shift));
  return {near.distance, layout_.along_grid(near.normal)};
}

Contact Obstacles::contact(size_t obstacle, const Nearest& near) const {
  return {obstacle, near, ramp((near.distance - skin_) / (range_ - skin_))};
}

}  // namespace fieldbake

#include "bake/smoke/boundaries.h"

#include "bake/common.h"
#include "bake/fluid/walls.h"
#include "solve/faces.h"

namespace fieldbake::fluid {

void Boundaries::move_to(int inputs, const SmokeSettings& smoke, const BakeContext& context,
                         History& history) {
  const bool has_new_walls = find_walls(smoke, context);
  if (find_wind(inputs, smoke, context, history) || has_new_walls) build_domain(smoke);
  domain_->held.resize(held_by_border_);
  if (inputs > 0) {
    hold_wall_speeds(inputs, -1, smoke, context, history);
  } else if (setup_.loop > 0) {
    // The loop's last frame would serve only if the walls come back to where they began.
    hold_wall_speeds(inputs, 1, smoke, context, history);
  }
}

double Boundaries::held_speed() const {
  float speed = 0;
  for (const Domain::HeldFace& face : domain_->held) speed = std::max(speed, std::abs(face.velocity));
  return speed;
}

bool Boundaries::find_walls(const SmokeSettings& smoke, const BakeContext& context) {
  Digest key = digest_of("walls");
  for (const Region& wall : smoke.walls) key = key.then(region_key(wall, context));
  if (std::exchange(walls_key_, key) == key) return false;
  marks_ = mark_walls(smoke.walls, setup_.layout, context);
  thicken(marks_, grid_);
  return true;
}

bool Boundaries::find_wind(int inputs, const SmokeSettings& smoke, const BakeContext& context,
                           History& history) {
  if (!smoke.wind) return false;
  const BakeRef* ref = smoke.baked_wind();
  const Vec3 uniform =
      ref ? Vec3{} : grid_vector(*smoke.uniform_wind(), "wind", setup_.layout, setup_.location);
  const Digest key = ref ? context.key_of({.refs = {*ref}}) : digest_of(bytes_of(std::array{uniform}));
  if (std::exchange(wind_key_, key) == key) return false;

  wind_centres_ = grid_.at_rest();
  if (ref) {
    const GridPtr baked = history.grid(inputs, *ref);
    require_finite(*baked, *ref);
    wind_centres_ = sample_vectors(*baked, setup_.layout, setup_.cells_a_frame());
  } else {
    const Vec3 velocity = uniform * setup_.cells_a_frame();
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      std::ranges::fill(wind_centres_[axis], float(velocity[axis]));
    }
  }
  wind_ = faces_from_centres(grid_, wind_centres_);
  centres_from_faces(grid_, wind_, wind_centres_);
  return true;
}

void Boundaries::build_domain(const SmokeSettings& smoke) {
  const bool is_open = smoke.border ? smoke.border == SmokeBorder::kOpen : !smoke.wind;
  const Vec3 up = setup_.layout.along_grid({0, 1, 0});
  domain_.emplace(grid_, marks_, [&](const solve::BorderFace& side) -> std::optional<float> {
    const float wind = smoke.wind ? wind_[side.axis][side.face] : 0;
    if (!is_open || float(side.inward) * wind > 0) return wind;
    const bool is_floor = side.inward * up[side.axis] > 0;
    return is_floor ? std::optional(0.0F) : std::nullopt;
  });
  held_by_border_ = domain_->held.size();
}

void Boundaries::hold_wall_speeds(int inputs, int frames, const SmokeSettings& smoke,
                                  const BakeContext& context, History& history) {
  if (smoke.walls.empty()) return;
  history.visit(inputs + frames, [&](const Bake& other_bake, const BakeContext& other_context) {
    for (size_t i = 0; i < smoke.walls.size(); ++i) {
      const Region &wall = smoke.walls[i], &other_wall = smoke_settings(other_bake).walls[i];
      if (region_key(wall, context) == region_key(other_wall, other_context)) continue;
      const std::optional<Surface> now = surface_of(wall, setup_.layout, context);
      const std::optional<Surface> other = surface_of(other_wall, setup_.layout, other_context);
      if (now && other) hold_motion(*now, *other, frames, marks_, setup_.layout, *domain_);
    }
  });
}

}  // namespace fieldbake::fluid

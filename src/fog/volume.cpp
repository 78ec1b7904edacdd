#include "fog/volume.h"

#include "fog/lines.h"
#include "schema/baked_color.h"

namespace fieldbake {
namespace {

/// Holds every point at which the interpolated value is above 0.
Box filled_part(const Grid& grid) {
  const GridLayout& layout = grid.layout;
  Box filled;
  for (int k = 0; k < layout.size[2]; ++k) {
    for (int j = 0; j < layout.size[1]; ++j) {
      const std::span row(grid.at(0, j, k), layout.size[0]);
      const auto is_filled = [](float value) { return value > 0; };
      const auto first = std::ranges::find_if(row, is_filled);
      if (first == row.end()) continue;
      filled = merge(filled, layout.centre(int(first - row.begin()), j, k));
      filled =
          merge(filled,
                layout.centre(int(row.rend() - std::find_if(row.rbegin(), row.rend(), is_filled)) - 1, j, k));
    }
  }
  return {max(filled.min - layout.cell_size(), layout.bounds.min),
          min(filled.max + layout.cell_size(), layout.bounds.max)};
}

}  // namespace

Volume::Volume(const VolumeSettings& settings, const Assets& assets)
    : settings_(settings),
      position_(settings.placement.position),
      local_from_world_(settings.placement.local_from_world()),
      grid_(settings.bake ? &assets.grid(*settings.bake) : nullptr),
      is_sphere_(!grid_ && settings.shape == VolumeShape::kSphere),
      bounds_(grid_ ? grid_->layout.bounds
                    : Box::around({}, is_sphere_ ? Vec3::all(settings.radius) : settings.size / 2)),
      filled_(grid_ ? filled_part(*grid_) : bounds_) {
  if (smallest(filled_.size()) >= 0) {
    const Box world = settings.placement.world_bounds(filled_);
    centre_ = world.centre();
    radius2_ = dot(world.size(), world.size()) / 3.99;
  }

  // A step for each cell of the finest grid, and enough of them across a coarse grid or a fading edge.
  const auto follow = [&](Vec3 rate) {
    steps_a_unit_ = max(steps_a_unit_, max(rate, Vec3::all(16) / bounds_.size()));
  };
  const auto follow_grid = [&](const Grid& grid) {
    const GridLayout& layout = grid.layout;
    follow(min(layout.world_from_grid(Vec3::all(1) / layout.cell_size()), Vec3::all(4096) / bounds_.size()));
  };
  const auto prepare = [&](const VolumeColor& color) {
    const auto* baked = std::get_if<BakedColor>(&color);
    if (!baked) return Tint{std::get<Color>(color)};
    follow_grid(assets.grid(baked->bake));
    return Tint{{}, &assets.grid(baked->bake), &baked->ramp};
  };
  albedo_ = prepare(settings.albedo);
  emission_ = prepare(settings.emission);
  if (grid_) follow_grid(*grid_);
  if (settings.edge_fade > 0) follow(min(Vec3::all(3 / settings.edge_fade), Vec3::all(96) / bounds_.size()));
}

Span Volume::span(const Ray& ray, Span within) const {
  // Most rays pass far off, or head away.
  const Vec3 to_centre = centre_ - ray.origin;
  const Vec3 miss =
      to_centre -
      ray.direction * std::min(std::max(dot(to_centre, ray.direction), within.first), within.last);
  if (!(dot(miss, miss) <= radius2_)) return {1, 0};
  const Ray local{to_local(ray.origin), local_from_world_ * ray.direction};
  if (!is_sphere_) return SlabRay(local).clip(filled_, within);
  const Span ball = unit_ball_span({local.origin / settings_.radius, local.direction / settings_.radius});
  return {std::max(ball.first, within.first), std::min(ball.last, within.last)};
}

double Volume::step_rate(Vec3 direction) const {
  return length((local_from_world_ * direction) * steps_a_unit_);
}

void Volume::densities(const Ray& ray, double first, double step, int count, Densities& values) const {
  const Vec3 start = to_local(ray.at(first)), stride = local_from_world_ * ray.direction * step;
  if (grid_) {
    const Vec3 cells_a_unit = grid_->layout.counts() / bounds_.size();
    sample_line(*grid_, (start - bounds_.min) * cells_a_unit - Vec3::all(0.5), stride * cells_a_unit, count,
                values.data());
  } else {
    std::fill_n(values.begin(), count, 1.0F);
  }
  for (int i = 0; i < count; ++i) values[i] = std::min(values[i] * float(settings_.density), 1e30F);
  for (int i = 0; settings_.edge_fade > 0 && i < count; ++i) values[i] *= float(fade_at(start + stride * i));
}

double Volume::fade_at(Vec3 local) const {
  const double depth =
      is_sphere_ ? settings_.radius - length(local) : smallest(min(local - bounds_.min, bounds_.max - local));
  return std::clamp(depth / settings_.edge_fade, 0.0, 1.0);
}

Vec3 Volume::color_at(const Tint& tint, Vec3 p) const {
  return tint.grid ? baked_color(*tint.grid, *tint.ramp, to_local(p)) : tint.color;
}

}  // namespace fieldbake

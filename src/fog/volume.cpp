#include "fog/volume.h"

#include "core/callables.h"

namespace fieldbake {
namespace {

VolumeTint tint_of(const Color& color, const Assets&, Vec3) { return {narrow_light(color)}; }

VolumeTint tint_of(const BakedColor& color, const Assets& assets, Vec3 origin) {
  const Grid& grid = assets.grid(color.bake);
  return {{1, 1, 1}, BakedColors(grid, color.ramp), CellMap::onto(grid.layout, origin)};
}

VolumeTint tint_of(const BakedEmission& emission, const Assets& assets, Vec3 origin) {
  VolumeTint tint = tint_of(static_cast<const BakedColor&>(emission), assets, origin);
  tint.factor = narrow_light(Vec3::all(emission.intensity));
  if (emission.kelvin)
    tint.baked =
        BakedColors::black_body(assets.grid(emission.bake), (*emission.kelvin)[0], (*emission.kelvin)[1]);
  return tint;
}

/// A step for each cell of the finest grid, and enough of them across a coarse grid or a fading edge.
Vec3 steps_to_follow(const VolumeSettings& settings, const Assets& assets, Vec3 size) {
  Vec3 steps;
  const auto follow = [&](Vec3 rate, double most) {
    steps = max(steps, max(min(rate, Vec3::all(most) / size), Vec3::all(16) / size));
  };
  const auto follow_bake = [&](const BakeRef& bake) {
    const GridLayout layout = assets.layout(bake);
    follow(layout.world_from_grid(Vec3::all(1) / layout.cell_size()), 4096);
  };
  if (settings.bake) follow_bake(*settings.bake);
  if (const auto* albedo = std::get_if<BakedColor>(&settings.albedo)) follow_bake(albedo->bake);
  if (const auto* emission = std::get_if<BakedEmission>(&settings.emission)) follow_bake(emission->bake);
  if (settings.edge_fade > 0) follow(Vec3::all(3 / settings.edge_fade), 96);
  return steps;
}

}  // namespace

CellMap CellMap::onto(const GridLayout& layout, Vec3 origin) {
  const Mat3 matrix = cells_from_space(layout);
  return {narrow(matrix), narrow(matrix * (origin - corner_of(layout)))};
}

Volume::Volume(const VolumeSettings& settings, const Assets& assets)
    : is_sphere(!settings.bake && settings.shape == VolumeShape::kSphere),
      density(float(settings.density)),
      peak(density),
      fade_rate(settings.edge_fade > 0 ? float(1 / std::max(settings.edge_fade, 1e-30)) : 0),
      has_hard_edge(fade_rate == 0) {
  const Grid* bake = settings.bake ? &assets.grid(*settings.bake) : nullptr;
  const Box bounds = bake ? bake->layout.bounds
                          : Box::around({}, is_sphere ? Vec3::all(settings.radius) : settings.size / 2);
  Box filled = bounds;
  if (bake) {
    empty_space = EmptySpace(*bake);
    filled = empty_space.filled;
    if (!(smallest(filled.size()) > 0)) return;
    grid = GridView::of(*bake);
    grid.tiles = false;
    cells = CellMap::onto(bake->layout, filled.centre());
    peak = std::min(density * empty_space.peak, 1e30F);
    has_hard_edge = has_hard_edge && empty_space.reaches_bounds;
  }

  const Placement& placement = settings.placement;
  const Vec3 origin = filled.centre(), middle = placement.position + placement.world_from_local() * origin;
  centre = SplitPoint::of(middle);
  local_centre = origin;
  radius = float(0.501 * length(filled.size() * placement.scale) + 3e-7 * length(middle));
  own_from_world = narrow(placement.local_from_world());
  world_from_own = placement.world_from_local();
  half = narrow(filled.size() / 2);
  low = narrow(bounds.min - origin);
  high = narrow(bounds.max - origin);
  const auto tint = [&](const auto& color) { return tint_of(color, assets, origin); };
  albedo = std::visit(tint, settings.albedo);
  emission = std::visit(tint, settings.emission);
  steps_a_unit = narrow(steps_to_follow(settings, assets, bounds.size()));
}

}  // namespace fieldbake

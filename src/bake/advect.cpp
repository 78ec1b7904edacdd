#include "bake/advect.h"

#include <fmt/core.h>

#include "bake/common.h"
#include "bake/upwind.h"
#include "core/parallel.h"

namespace fieldbake {
namespace {

/// Past this many, steps grow longer instead.
constexpr double kMostSteps = 4096;

GridLayout layout_for(const AdvectBake& advect, const Bake& bake, const BakeContext& context) {
  const GridLayout source = context.layout(advect.bake);
  GridLayout layout = bake.size ? layout_of(bake, source.channels) : source;
  const int axes = bake.bounds ? bake.bounds->min.count : source.dimensions;
  if (axes != layout.dimensions) {
    throw bad_input(bake.origin.place, fmt::format("'size' and 'bounds' need as many axes each; what is left "
                                                   "out comes from '{}', which is {}D",
                                                   advect.bake.text, source.dimensions));
  }
  layout.bounds = bake.bounds ? bake.bounds->box() : source.bounds;
  layout.plane = bake.plane.value_or(source.plane);
  const GridLayout wind = context.layout(advect.by);
  layout.tiles = source.tiles && wind.tiles && layout.bounds == source.bounds && layout.bounds == wind.bounds;
  return layout;
}

double shortest_side(const GridLayout& layout) {
  const Vec3 h = layout.cell_size();
  return layout.dimensions == 3 ? smallest(h) : std::min(h.x, h.y);
}

/// Sets `peak` and `support`.
void survey_source(const Grid& source, Upwind& upwind) {
  const auto [nx, ny, nz] = source.layout.size;
  for (int k = 0; k < nz; ++k) {
    for (int j = 0; j < ny; ++j) {
      for (int i = 0; i < nx; ++i) {
        const float value = *source.at(i, j, k);
        if (value <= 0) continue;
        upwind.support = merge(upwind.support, Box::around({i + 0.5, j + 0.5, k + 0.5}, Vec3::all(1)));
        upwind.peak = std::max(upwind.peak, value);
      }
    }
  }
  if (source.layout.tiles) upwind.support = Box::around({}, Vec3::all(kInfinity));
}

Upwind prepare(const AdvectBake& advect, const Grid& source, const Grid& wind, Vec3 anchor) {
  // Outside its bounds there is no wind.
  Box velocities{{}, {}};
  double top_speed = 0;
  for (size_t at = 0; at < wind.values.size(); at += wind.layout.channels) {
    const float* v = &wind.values[at];
    const Vec3 velocity = wind.layout.world_from_grid({v[0], v[1], wind.layout.dimensions == 3 ? v[2] : 0});
    velocities = merge(velocities, velocity);
    top_speed = std::max(top_speed, length(velocity));
  }
  // A step reads the wind at its middle too, so it passes over none of the wind's cells.
  const double stride = std::min(2 * shortest_side(wind.layout), 4 * shortest_side(source.layout));
  const double steps = std::clamp(std::ceil(top_speed * advect.duration / stride), 1.0, kMostSteps);
  const double dt = advect.duration / steps;
  const auto cells_moved = [&](Vec3 velocity) {
    Vec3 cells = source.layout.grid_from_world(velocity) * -dt / source.layout.cell_size();
    if (source.layout.dimensions == 2) cells.z = 0;
    return cells;
  };
  Upwind upwind{.source = {source, anchor},
                .wind = {wind, anchor},
                .steps = int(steps),
                .dt = float(dt),
                .trail = advect.trail,
                .drift = {cells_moved(velocities.max), cells_moved(velocities.min)}};
  if (advect.trail) survey_source(source, upwind);
  return upwind;
}

void require_finite(const BakeRef& ref, const Grid& grid) {
  if (!std::all_of(grid.values.begin(), grid.values.end(),
                   [](float value) { return std::isfinite(value); })) {
    throw bad_input(ref.place, fmt::format("'{}' holds a value that is not finite", ref.text));
  }
}

}  // namespace

BakePlan plan(const AdvectBake& advect, const Bake& bake, const BakeContext& context) {
  if (advect.trail) require_one_channel(advect.bake, "bake", context);
  if (const GridLayout wind = context.layout(advect.by); wind.channels < wind.dimensions) {
    throw bad_input(
        advect.by.place,
        fmt::format("'by' needs a vector for each cell, but the {}D '{}' has {} channel{}", wind.dimensions,
                    advect.by.text, wind.channels, wind.channels == 1 ? "" : "s"));
  }
  for (const BakeRef& ref : {advect.bake, advect.by}) {
    if (double(context.layout(ref).values()) < kMostCells) continue;
    throw bad_input(ref.place, fmt::format("'{}' is over the limit of 2^31 values for a plume", ref.text));
  }
  const GridLayout layout = layout_for(advect, bake, context);
  check_remap_and_modulate(bake, layout.channels, context);
  return {.parts = {{"", {layout}}}};
}

Baked run(const AdvectBake& advect, const Bake& bake, const PartNames&, const BakeContext& context) {
  const Grid &source = context.grid(advect.bake), &wind = context.grid(advect.by);
  require_finite(advect.bake, source);
  require_finite(advect.by, wind);

  Grid grid(layout_for(advect, bake, context));
  const GridLayout& layout = grid.layout;
  const Vec3 h = layout.cell_size();
  const Upwind upwind = prepare(advect, source, wind, layout.world_from_grid(layout.bounds.min));
  parallel_for(size_t(layout.size[1]) * layout.size[2], 1 + 512 / layout.size[0],
               [&](size_t begin, size_t end) {
                 for (size_t row = begin; row < end; ++row) {
                   const int j = int(row % layout.size[1]), k = int(row / layout.size[1]);
                   const Vec3 start = layout.world_from_grid(Vec3{0, j + 0.5, k + 0.5} * h);
                   follow_upwind(upwind, start, h.x, layout.size[0], grid.at(0, j, k));
                 }
               });
  return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
}

}  // namespace fieldbake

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

/// Gives each cell the largest of itself and the cells `gap` away on either side along an axis.
void widen(const Grid& from, int axis, int gap, Grid& to) {
  const GridLayout& layout = from.layout;
  const int64_t count = layout.size[axis];
  const size_t stride = layout.index(axis == 0, axis == 1, axis == 2);
  const auto within = [&](int64_t n) {
    if (n >= 0 && n < count) return n;
    return layout.tiles ? (n % count + count) % count : std::clamp<int64_t>(n, 0, count - 1);
  };
  for (size_t first = 0; first < layout.cells(); first += stride * count) {
    const float* values = &from.values[first];
    for (int64_t n = 0; n < count; ++n) {
      const float *below = values + within(n - gap) * stride, *here = values + n * stride,
                  *above = values + within(n + gap) * stride;
      float* largest = &to.values[first + n * stride];
      for (size_t i = 0; i < stride; ++i) largest[i] = std::max(here[i], std::max(below[i], above[i]));
    }
  }
}

Buffer<float> ceilings_of(Grid source, const Box& drift) {
  Grid wider(source.layout);
  for (int axis = 0; axis < source.layout.dimensions; ++axis) {
    // A half step covers at most 7/12 of the longest step. Its middle is up to a cell from the centre.
    const double cells = std::max(drift.max[axis], -drift.min[axis]) * 7 / 24 + 1;
    const int reach = int(std::min<double>(source.layout.size[axis], std::ceil(cells)));
    for (int reached = 0; reached < reach;) {
      const int gap = std::min(reached + 1, reach - reached);
      widen(source, axis, gap, wider);
      std::swap(source, wider);
      reached += gap;
    }
  }
  return std::move(source.values);
}

/// A hair larger than the wind's bounds, so that a path that leaves them also leaves a source that shares
/// them.
Box windy_box(const AnchoredGrid& wind) {
  Box box = Box::around({}, Vec3::all(kInfinity));
  for (int axis = 0; axis < wind.dimensions && !wind.tiles; ++axis) {
    const double low = -wind.offset[axis], high = low + wind.size[axis];
    const double hair = 2e-6 * std::max(-low, high);
    box.min[wind.world_axis[axis]] = (low - hair) / wind.scale[axis];
    box.max[wind.world_axis[axis]] = (high + hair) / wind.scale[axis];
  }
  return box;
}

Upwind prepare(const AdvectBake& advect, const Grid& source, const Grid& wind, Vec3 anchor) {
  // Outside its bounds there is no wind.
  Box velocities{{}, {}};
  double top_speed = 0, squares = 0;
  for (size_t at = 0; at < wind.values.size(); at += wind.layout.channels) {
    const float* v = &wind.values[at];
    const Vec3 velocity = wind.layout.world_from_grid({v[0], v[1], wind.layout.dimensions == 3 ? v[2] : 0});
    velocities = merge(velocities, velocity);
    top_speed = std::max(top_speed, length(velocity));
    squares += dot(velocity, velocity);
  }
  // A step reads the wind at its middle too, so at this speed it passes over none of the wind's cells.
  const double speed = std::max(std::sqrt(squares / double(wind.layout.cells())), top_speed / 2);
  const double stride = std::min(2 * shortest_side(wind.layout), 4 * shortest_side(source.layout));
  const double steps = std::clamp(std::ceil(speed * advect.duration / stride), 1.0, kMostSteps);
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
  upwind.windy = windy_box(upwind.wind);
  if (advect.trail) {
    survey_source(source, upwind);
    upwind.ceilings = ceilings_of(source, upwind.drift);
  }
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
  Upwind upwind = prepare(advect, source, wind, layout.world_from_grid(layout.bounds.min));
  Buffer<float> padded_wind(wind.values.size() + kQuadFloats, 0);
  std::copy(wind.values.begin(), wind.values.end(), padded_wind.begin());
  upwind.wind.values = padded_wind.data();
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

// `type: advect`: a source carried along by a wind, as a plume.
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/upwind.h"
#include "core/parallel.h"

namespace fieldbake {
namespace {

/// Past this many, steps grow longer instead.
constexpr double kMostSteps = 4096;

struct AdvectBake final : BakeType {
  BakeRef source, wind;
  double duration = 0;
  bool trail = true;

  void describe(Keys& keys) override {
    keys.add("bake", source, "The source; it also gives the default size and bounds.").required();
    keys.add("by", wind, "The wind, in metres a second.").required();
    keys.add("duration", duration, "Seconds that each cell goes upwind.").required().within(0, 1e9);
    keys.add("trail", trail,
             "Takes the largest value on the way, faded with time, and not the one at the end.");
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override;
  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override;
};

GridLayout layout_for(const AdvectBake& advect, const Bake& bake, const BakeContext& context) {
  const GridLayout source = context.layout(advect.source);
  GridLayout layout = bake.size ? layout_of(bake, source.channels) : source;
  const int axes = bake.bounds ? bake.bounds->min.count : source.dimensions;
  if (axes != layout.dimensions) {
    throw bad_input(bake.origin.place, fmt::format("'size' and 'bounds' need as many axes each; what is left "
                                                   "out comes from '{}', which is {}D",
                                                   advect.source.text, source.dimensions));
  }
  layout.bounds = bake.bounds ? bake.bounds->box() : source.bounds;
  layout.plane = bake.plane.value_or(source.plane);
  const GridLayout wind = context.layout(advect.wind);
  layout.tiles = source.tiles && wind.tiles && layout.bounds == source.bounds && layout.bounds == wind.bounds;
  return layout;
}

double shortest_side(const GridLayout& layout) {
  const Vec3 h = layout.cell_size();
  return layout.dimensions == 3 ? smallest(h) : std::min(h.x, h.y);
}

/// A box of cells, measured from the anchor. It has no end where the grid has none.
Box in_world(const AnchoredGrid& grid, const Box& cells) {
  Box box = Box::around({}, Vec3::all(kInfinity));
  for (int axis = 0; axis < grid.dimensions && !grid.tiles; ++axis) {
    box.min[grid.world_axis[axis]] = (cells.min[axis] - grid.offset[axis]) / grid.scale[axis];
    box.max[grid.world_axis[axis]] = (cells.max[axis] - grid.offset[axis]) / grid.scale[axis];
  }
  return box;
}

FloatBox to_floats(const Box& box) {
  return {{float(box.min.x), float(box.min.y), float(box.min.z)},
          {float(box.max.x), float(box.max.y), float(box.max.z)}};
}

/// Sets `peak` and `in_reach`. Every move that a step can make lies in `drift`.
void survey_source(const Grid& source, const Box& drift, Upwind& upwind) {
  Box cells;
  const auto [nx, ny, nz] = source.layout.size;
  for (int k = 0; k < nz; ++k) {
    for (int j = 0; j < ny; ++j) {
      for (int i = 0; i < nx; ++i) {
        const float value = *source.at(i, j, k);
        if (value <= 0) continue;
        cells = merge(cells, Box::around({i + 0.5, j + 0.5, k + 0.5}, Vec3::all(1)));
        upwind.peak = std::max(upwind.peak, value);
      }
    }
  }
  const Box support = in_world(upwind.source, cells);
  for (int n = 0; n <= upwind.steps; ++n) {
    upwind.in_reach.push_back(to_floats({support.min - drift.max * n, support.max - drift.min * n}));
  }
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
  const Vec3 longest = source.layout.grid_from_world(max(drift.max, -drift.min)) / source.layout.cell_size();
  Grid wider(source.layout);
  for (int axis = 0; axis < source.layout.dimensions; ++axis) {
    // A half step covers at most 7/12 of the longest step. Its middle is up to half a cell from the centre.
    const double cells = longest[axis] * 7 / 24 + 0.5;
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
FloatBox windy_box(const Grid& wind, Vec3 anchor) {
  const Box box = in_world({wind, anchor}, {{}, wind.layout.counts()});
  const Vec3 hair = max(-box.min, box.max) * 2e-6;
  return to_floats({box.min - hair, box.max + hair});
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
  Upwind upwind{.source = {source, anchor},
                .wind = {wind, anchor},
                .windy = windy_box(wind, anchor),
                .steps = int(steps),
                .dt = float(dt),
                .trail = advect.trail};
  if (advect.trail) {
    const Box drift{velocities.max * -dt, velocities.min * -dt};
    survey_source(source, drift, upwind);
    upwind.ceilings = ceilings_of(source, drift);
  }
  return upwind;
}

/// Follows every cell's path. Points are measured from the grid's lowest corner.
void fill(Grid& grid, const Upwind& upwind) {
  using Cell = std::array<int, 3>;
  const GridLayout& layout = grid.layout;
  const Cell shape = layout.size[2] == 1 ? Cell{8, 8, 1} : Cell{4, 4, 4};
  const auto bricks = [&](int axis) { return size_t(layout.size[axis] - 1) / shape[axis] + 1; };
  const Vec3 h = layout.cell_size();
  parallel_for(bricks(0) * bricks(1) * bricks(2), 8, [&](size_t begin, size_t end) {
    std::vector<float> values(size_t(kBrickCells) * layout.channels);
    for (size_t brick = begin; brick < end; ++brick) {
      const std::array place{brick % bricks(0), brick / bricks(0) % bricks(1), brick / bricks(0) / bricks(1)};
      std::array<Cell, kBrickCells> cells;
      BrickPoints starts;
      for (int n = 0; n < kBrickCells; ++n) {
        // A brick that overhangs the grid repeats the last cell.
        Cell& cell = cells[n] = {n % shape[0], n / shape[0] % shape[1], n / shape[0] / shape[1]};
        for (int axis = 0; axis < 3; ++axis) {
          cell[axis] = std::min(int(place[axis]) * shape[axis] + cell[axis], layout.size[axis] - 1);
        }
        const Vec3 start = layout.world_from_grid(Vec3{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5} * h);
        for (int axis = 0; axis < 3; ++axis) starts[axis][n] = float(start[axis]);
      }
      follow_upwind(upwind, starts, values.data());
      for (size_t n = 0; n < values.size(); ++n) {
        const auto [i, j, k] = cells[n % kBrickCells];
        grid.at(i, j, k)[n / kBrickCells] = values[n];
      }
    }
  });
}

void require_finite(const BakeRef& ref, const Grid& grid) {
  if (!std::all_of(grid.values.begin(), grid.values.end(),
                   [](float value) { return std::isfinite(value); })) {
    throw bad_input(ref.place, fmt::format("'{}' holds a value that is not finite", ref.text));
  }
}

BakePlan AdvectBake::plan(const Bake& bake, const BakeContext& context) const {
  if (trail) require_one_channel(source, "bake", context);
  if (const GridLayout cells = context.layout(wind); cells.channels < cells.dimensions) {
    throw bad_input(wind.place,
                    fmt::format("'by' needs a vector for each cell, but the {}D '{}' has {} channel{}",
                                cells.dimensions, wind.text, cells.channels, cells.channels == 1 ? "" : "s"));
  }
  for (const BakeRef& ref : {source, wind}) {
    if (double(context.layout(ref).values()) < kMostCells) continue;
    throw bad_input(ref.place, fmt::format("'{}' is over the limit of 2^31 values for a plume", ref.text));
  }
  if (const Vec3 n = context.layout(wind).counts();
      largest(n) > WindTable::kLongestSide || (n.x + 2) * (n.y + 2) * (n.z + 2) >= kMostCells) {
    throw bad_input(wind.place, fmt::format("'{}' has too many cells for a plume's wind", wind.text));
  }
  const GridLayout layout = layout_for(*this, bake, context);
  check_remap_and_modulate(bake, layout.channels, context);
  // The wind is copied at four floats a cell, and the source is summarised at up to two.
  const double copies = 4 * double(context.layout(wind).cells()) + 2 * double(context.layout(source).cells());
  return {.parts = {{"", {layout}}}, .working_bytes = copies * sizeof(float)};
}

Baked AdvectBake::run(const Bake& bake, const PartNames&, const BakeContext& context) const {
  for (const BakeRef& ref : {source, wind}) require_finite(ref, context.grid(ref));
  Grid grid(layout_for(*this, bake, context));
  const Vec3 anchor = grid.layout.world_from_grid(grid.layout.bounds.min);
  fill(grid, prepare(*this, context.grid(source), context.grid(wind), anchor));
  return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
}

}  // namespace

extern const BakeKind kAdvect{"advect", make_bake<AdvectBake>};

}  // namespace fieldbake

// Lays out a source and a wind for the kernel, and picks its step.
#include "bake/advect/upwind.h"

namespace fieldbake {
namespace {

/// Past this many, steps grow longer instead.
constexpr double kMostSteps = 4096;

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

FloatBox to_floats(const Box& box) { return {narrow(box.min), narrow(box.max)}; }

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

/// See `Upwind::ceilings`.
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

/// A hair (some float roundings) larger than the wind's bounds, so that a path that leaves them also leaves a
/// source that shares them.
FloatBox windy_box(const Grid& wind, Vec3 anchor) {
  const Box box = in_world({wind, anchor}, {{}, wind.layout.counts()});
  const Vec3 hair = max(-box.min, box.max) * 2e-6;
  return to_floats({box.min - hair, box.max + hair});
}

}  // namespace

AnchoredGrid::AnchoredGrid(const Grid& grid, Vec3 anchor)
    : values(grid.values.data()),
      dimensions(grid.layout.dimensions),
      channels(grid.layout.channels),
      tiles(grid.layout.tiles),
      size(grid.layout.size),
      world_axis{0, dimensions == 2 && grid.layout.plane == Plane::kXz ? 2 : 1, 2},
      scale{},
      offset{0, 0, 0.5F} {
  const Vec3 h = grid.layout.cell_size();
  const Vec3 cells = (grid.layout.grid_from_world(anchor) - grid.layout.bounds.min) / h;
  for (int axis = 0; axis < dimensions; ++axis) {
    scale[axis] = float(1 / h[axis]);
    offset[axis] = float(cells[axis] - (tiles ? size[axis] * std::floor(cells[axis] / size[axis]) : 0));
  }
}

WindTable::WindTable(const Grid& wind, Vec3 anchor) : tiles(wind.layout.tiles) {
  const AnchoredGrid grid(wind, anchor);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    size[grid.world_axis[axis]] = float(grid.size[axis]);
    scale[grid.world_axis[axis]] = grid.scale[axis];
    offset[grid.world_axis[axis]] = grid.offset[axis];
  }
  const int nx = grid.size[0] + 2, ny = grid.size[1] + 2, nz = grid.dimensions == 3 ? grid.size[2] + 2 : 1;
  (grid.world_axis[1] == 1 ? row : slice) = nx;
  if (grid.dimensions == 3) slice = nx * ny;

  const auto inner = [&](int n, int axis) {
    const int count = grid.size[axis];
    return tiles ? (n - 1 + count) % count : std::clamp(n - 1, 0, count - 1);
  };
  values.assign(size_t(nx) * ny * nz * 4, 0);
  float* cell = values.data();
  for (int k = 0; k < nz; ++k) {
    for (int j = 0; j < ny; ++j) {
      for (int i = 0; i < nx; ++i, cell += 4) {
        const float* velocity = wind.at(inner(i, 0), inner(j, 1), inner(k, 2));
        for (int axis = 0; axis < grid.dimensions; ++axis) cell[grid.world_axis[axis]] = velocity[axis];
      }
    }
  }
}

Upwind prepare_upwind(const Grid& source, const Grid& wind, Vec3 anchor, double duration, bool trail) {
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
  const double steps = std::clamp(std::ceil(speed * duration / stride), 1.0, kMostSteps);
  const double dt = duration / steps;
  Upwind upwind{.source = {source, anchor},
                .wind = {wind, anchor},
                .windy = windy_box(wind, anchor),
                .steps = int(steps),
                .dt = float(dt),
                .trail = trail};
  if (trail) {
    const Box drift{velocities.max * -dt, velocities.min * -dt};
    survey_source(source, drift, upwind);
    upwind.ceilings = ceilings_of(source, drift);
  }
  return upwind;
}

}  // namespace fieldbake

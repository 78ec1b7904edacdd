#include "bake/fluid/grids.h"

#include <fmt/core.h>

#include "bake/common.h"

namespace fieldbake::fluid {
namespace {

/// Of a cell's longest side over its shortest. Past this the pressure converges too slowly.
constexpr double kMostStretch = 10;

/// Positions along an axis are counted in float.
constexpr double kLongestSide = 1 << 20;

/// `fill` takes an index of the MacGrid, and the cell's values.
template <class Fill>
Grid from_cells(const GridLayout& layout, const Fill& fill) {
  Grid grid(layout);
  MacGrid(layout).for_each_cell([&](Cell cell, int at) { fill(at, grid.at(cell[0], cell[1], cell[2])); });
  return grid;
}

}  // namespace

void check_cells(const GridLayout& layout, const SourceLocation& location) {
  if (largest(layout.counts()) > kLongestSide || MacGrid::array_size_for(layout) >= kMostCells) {
    throw bad_input(location,
                    "a fluid may have 2^20 cells along a side, and 2^31 in all with a ring around them");
  }
  if (const double stretch = largest(MacGrid(layout).sides); !(stretch <= kMostStretch)) {
    throw bad_input(location,
                    fmt::format("'bounds' over 'size' makes the cells {:.3g} times as long as they are "
                                "wide; a fluid allows {}, and is best with 1",
                                stretch, kMostStretch));
  }
}

Vec3 grid_vector(const Tuple& vector, std::string_view key, const GridLayout& layout,
                 const SourceLocation& location) {
  if (vector.count < layout.dimensions) {
    throw bad_input(location, fmt::format("the grid is 3D, so '{}' needs 3 numbers", key));
  }
  return vector.count == 3 ? layout.along_grid(vector.values) : Vec3{vector[0], vector[1], 0};
}

Velocity sample_vectors(const Grid& vectors, const GridLayout& layout, Vec3 scale) {
  const GridLayout& from = vectors.layout;
  const bool is_alike = has_same_cells(from, layout) && from.channels == layout.dimensions;
  const auto vector_at = [&](Cell cell) {
    if (is_alike) {
      const float* own = vectors.at(cell[0], cell[1], cell[2]);
      return Vec3{own[0], own[1], from.channels == 3 ? own[2] : 0};
    }
    const GridSample s =
        sample_world(vectors, layout.world_from_grid(layout.centre(cell[0], cell[1], cell[2])));
    return layout.along_grid(from.world_from_grid({s[0], s[1], s[2]}));
  };
  const MacGrid grid(layout);
  Velocity centres = grid.at_rest();
  grid.for_each_cell([&](Cell cell, int at) {
    const Vec3 vector = vector_at(cell) * scale;
    for (int axis = 0; axis < grid.dimensions; ++axis) centres[axis][at] = float(vector[axis]);
  });
  return centres;
}

Grid vector_grid(const Velocity& centres, const Marks& marks, const GridLayout& layout, Vec3 scale) {
  return from_cells(layout.with_channels(layout.dimensions), [&](int at, float* vector) {
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      vector[axis] = marks[at] & solve::mark::kSolid ? 0 : float(centres[axis][at] * scale[axis]);
    }
  });
}

Grid scalar_grid(const Vector& values, const GridLayout& layout) {
  return from_cells(layout.with_channels(1), [&](int at, float* value) { *value = values[at]; });
}

Grid wall_grid(const Marks& marks, const GridLayout& layout) {
  Grid walls(layout.with_channels(1));
  const MacGrid grid(layout);
  grid.for_each_cell([&](Cell cell, int at) {
    unsigned shown = solve::mark::kSolid;
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      const bool follows_fluid = cell[axis] > 0 && !(marks[at - grid.stride[axis]] & solve::mark::kSolid);
      if (follows_fluid) shown |= solve::mark::cut(axis);
    }
    *walls.at(cell[0], cell[1], cell[2]) = marks[at] & shown ? 1 : 0;
  });
  return walls;
}

}  // namespace fieldbake::fluid

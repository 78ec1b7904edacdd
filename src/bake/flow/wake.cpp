#include "bake/flow/wake.h"

#include "bake/flow/viscosity.h"
#include "solve/advection.h"
#include "solve/faces.h"

namespace fieldbake::fluid {
namespace {

constexpr float kStep = 2;        ///< cells, at the reference speed
constexpr double kCrossings = 3;  ///< of the grid; the mean is of the latter half
constexpr double kTolerance = 1e-2;

/// Stands in for the mixing of the turbulence that the grid is too coarse for, as in Prandtl's mixing length.
/// With this value the air behind a fence turns back for nine heights, as measured in the field.
constexpr double kViscosityADistance = 0.04;

/// Of the grid's shortest side: the distance from a wall past which the viscosity grows no more.
constexpr double kLongestMixing = 0.25;

Vec3 extent_of(const MacGrid& grid) {
  return Vec3{double(grid.size[0]), double(grid.size[1]), double(grid.size[2])} * grid.sides;
}

/// A border that the wind slips along counts as a wall.
bool lies_on_wall(const FlowDomain& domain, Vec3 wind, Cell cell, int at) {
  if (!domain.is_fluid(at)) return (domain.marks[at] & solve::mark::kSolid) != 0;
  for (int axis = 0; axis < domain.grid.dimensions; ++axis) {
    for (const int side : {-1, 1}) {
      const int other = at + side * domain.grid.stride[axis], face = std::max(at, other);
      if (domain.is_open(axis, face) || domain.marks[other] & solve::mark::kInlet) continue;
      const bool is_upwind = !domain.grid.contains(solve::moved(cell, axis, side)) && side * wind[axis] < 0;
      if (!is_upwind || domain.marks[face] & solve::mark::cut(axis)) return true;
    }
  }
  return false;
}

Vector eddy_viscosity(const FlowDomain& domain, Vec3 wind) {
  const MacGrid& grid = domain.grid;
  const Vec3 extent = extent_of(grid);
  const double reach =
      kLongestMixing * (grid.dimensions == 3 ? smallest(extent) : std::min(extent.x, extent.y));
  // The squared distance to the nearest cell on a wall, one axis after another.
  Vector squares = grid.zeros();
  grid.for_each_cell([&](Cell cell, int at) {
    squares[at] = lies_on_wall(domain, wind, cell, at) ? 0 : float(square(reach));
  });
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Vector before = squares;
    grid.for_each_cell([&](Cell cell, int at) {
      for (int by = 1; square(by * grid.sides[axis]) < squares[at]; ++by) {
        const auto way = float(square(by * grid.sides[axis]));
        if (by <= cell[axis]) squares[at] = std::min(squares[at], before[at - by * grid.stride[axis]] + way);
        if (by < grid.size[axis] - cell[axis]) {
          squares[at] = std::min(squares[at], before[at + by * grid.stride[axis]] + way);
        }
      }
    });
  }
  Vector viscosity = grid.zeros();
  grid.for_each_cell([&](Cell, int at) {
    if (!domain.is_fluid(at)) return;
    viscosity[at] = float(kViscosityADistance * std::min(std::sqrt(squares[at]) + 0.5, reach));
  });
  return viscosity;
}

}  // namespace

int wake_steps(const MacGrid& grid, const Drive& drive) {
  const double crossing =
      drive.inlets.empty() ? dot(extent_of(grid), abs(drive.wind * grid.sides)) : largest(extent_of(grid));
  return std::max(int(kCrossings * crossing / kStep), 1);
}

void develop_wakes(const FlowDomain& domain, const Drive& drive, solve::Projection& projection,
                   Velocity& faces, Progress progress) {
  const MacGrid& grid = domain.grid;
  const int steps = wake_steps(grid, drive), first_kept = steps / 2;

  solve::Advection advection(grid, solve::Order::kFirst);
  Viscosity viscosity(domain, eddy_viscosity(domain, drive.wind), kStep);
  Velocity centres = grid.at_rest(), mean = grid.at_rest();
  Vector pressure = grid.zeros();
  for (int step = 0; step < steps; ++step) {
    centres_from_faces(grid, faces, centres);
    advection.trace(centres, kStep);
    advection.advect(domain, faces);
    domain.let_through(faces, centres, kStep, drive.wind);
    domain.constrain(faces);
    viscosity.diffuse(faces);
    projection.project(domain, faces, pressure, kTolerance);
    if (step >= first_kept) solve::add(mean, 1 / float(steps - first_kept), faces);
    progress.advance(1.0 / steps);
  }
  faces = std::move(mean);
}

}  // namespace fieldbake::fluid

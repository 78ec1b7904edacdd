#include "bake/flow/flow_domain.h"

#include "bake/fluid/walls.h"
#include "bake/scalar/region.h"
#include "solve/faces.h"

namespace fieldbake::fluid {
namespace {

using solve::mark::kInlet, solve::mark::kOutlet, solve::mark::kSolid;

/// Upwind borders hold the wind, downwind ones are open, and it slips along the others.
Domain domain_in(Vec3 wind, const MacGrid& grid, const Marks& marks) {
  return {grid, marks, [&](const solve::BorderFace& side) {
            return side.inward * wind[side.axis] < 0 ? std::nullopt : std::optional(float(wind[side.axis]));
          }};
}

/// An inlet is a spring: it blows through the faces that its velocity leaves by, and draws through none.
/// Returns whether there is such a face.
bool open_inlet(const std::vector<int>& cells, Vec3 velocity, const Marks& marks, Domain& domain) {
  bool blows = false;
  for (const int at : cells) {
    for (int axis = 0; axis < domain.grid.dimensions; ++axis) {
      for (const int side : {-1, 1}) {
        const int other = at + side * domain.grid.stride[axis], face = std::max(at, other);
        const bool meets_fluid = domain.is_fluid(other) || marks[other] & kOutlet;
        if (meets_fluid && (side * velocity[axis] <= 0 || marks[face] & solve::mark::cut(axis))) continue;
        domain.held.push_back({axis, face, float(velocity[axis])});
        blows = blows || meets_fluid;
      }
    }
  }
  return blows;
}

/// Layer by layer, gives each cell of an outlet the mean of its neighbours that have a velocity.
void extend_into_outlets(const FlowDomain& domain, Velocity& centres) {
  const MacGrid& grid = domain.grid;
  std::vector<int> waiting, reached;
  std::vector<bool> is_known(grid.array_size);
  for (int at = grid.begin; at < grid.end; ++at) {
    is_known[at] = domain.is_fluid(at);
    if (domain.marks[at] & kOutlet) waiting.push_back(at);
  }
  const auto extend_to = [&](int at) {
    Vec3 sum;
    int count = 0;
    for (const int step : std::span(grid.stride).first(grid.dimensions)) {
      for (const int other : {at - step, at + step}) {
        if (!is_known[other]) continue;
        for (int axis = 0; axis < grid.dimensions; ++axis) sum[axis] += centres[axis][other];
        ++count;
      }
    }
    if (count == 0) return false;
    for (int axis = 0; axis < grid.dimensions; ++axis) centres[axis][at] = float(sum[axis] / count);
    reached.push_back(at);
    return true;
  };
  while (std::erase_if(waiting, extend_to) > 0) {
    for (const int at : std::exchange(reached, {})) is_known[at] = true;
  }
}

}  // namespace

Drive::Drive(const FlowSettings& flow, const GridLayout& layout, const SourceLocation& location) {
  if (flow.flow) wind = grid_vector(*flow.flow, "flow", layout, location);
  speed = length(wind);
  for (const Inlet& inlet : flow.inlets) {
    inlets.push_back(grid_vector(inlet.velocity, "velocity", layout, inlet.provenance.location));
    speed = std::max(speed, length(inlets.back()));
  }
  if (speed == 0) return;
  const Vec3 sides = MacGrid(layout).sides;
  wind = wind / speed / sides;
  for (Vec3& velocity : inlets) velocity = velocity / speed / sides;
}

FlowDomain flow_domain(const FlowSettings& flow, const Drive& drive, const GridLayout& layout,
                       const BakeContext& context) {
  const MacGrid grid(layout);
  Marks walls = mark_walls(flow.walls, layout, context), marks = walls;
  const auto claim = [&](const Region& region, uint8_t bit) {
    std::vector<int> cells;
    scalar::CellSet(region, layout, context.time(), context).for_each([&](Cell cell) {
      if (marks[grid.index(cell)] & (kSolid | kInlet)) return;
      marks[cells.emplace_back(grid.index(cell))] |= bit;
    });
    return cells;
  };
  std::vector<std::vector<int>> inlets;
  inlets.reserve(flow.inlets.size());
  for (const Inlet& inlet : flow.inlets) inlets.push_back(claim(inlet, kInlet));
  for (const Region& outlet : flow.outlets) claim(outlet, kOutlet);

  Domain domain = domain_in(drive.wind, grid, marks);
  // Nothing flows in a room with no way out, and an inlet there could not be solved for.
  if (!grid.wraps && !domain.sealed.empty()) {
    for (const std::vector<int>& body : domain.sealed) {
      for (const int at : body) marks[at] |= kSolid;
    }
    domain = domain_in(drive.wind, grid, marks);
  }
  if (flow.flow && !grid.wraps && domain.held.empty()) {
    throw bad_input(
        "the wind has no way out: walls close every way from the upwind border to the downwind one");
  }
  for (size_t i = 0; i < inlets.size(); ++i) {
    if (open_inlet(inlets[i], drive.inlets[i], marks, domain) || drive.inlets[i] == Vec3{}) continue;
    throw bad_input(flow.inlets[i].provenance.location,
                    inlets[i].empty()
                        ? "this inlet has no way out: none of its cells is in the grid and clear of walls"
                        : "this inlet has no way out: walls close every way to an outlet, or its "
                          "velocity points into one or out of the grid");
  }
  return {std::move(domain), std::move(walls), std::move(marks), std::move(inlets)};
}

Velocity centres_in(const FlowDomain& domain, const Drive& drive, const Velocity& faces) {
  const MacGrid& grid = domain.grid;
  Velocity centres = grid.at_rest();
  centres_from_faces(grid, faces, centres);
  for (size_t i = 0; i < domain.inlets.size(); ++i) {
    for (const int at : domain.inlets[i]) {
      for (int axis = 0; axis < grid.dimensions; ++axis) centres[axis][at] = float(drive.inlets[i][axis]);
    }
  }
  if (!domain.inlets.empty()) extend_into_outlets(domain, centres);
  return centres;
}

}  // namespace fieldbake::fluid

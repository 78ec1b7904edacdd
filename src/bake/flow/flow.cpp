// `type: flow`: a steady wind or river that goes round walls. See docs/flow-and-smoke.md.
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/flow/sliding.h"
#include "bake/flow/wake.h"
#include "bake/fluid/walls.h"
#include "bake/scalar/region_review.h"
#include "bake/states.h"
#include "solve/faces.h"

namespace fieldbake {
namespace {

using namespace fluid;

struct FlowBake final : BakeType {
  FlowSettings flow;

  void describe(Keys& keys) override { flow.describe(keys); }
  BakePlan plan(const Bake& bake, const BakeContext& context) const override;
  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override;
};

constexpr const char* kWalls = "walls";
constexpr double kFlowBytesACell = 80, kWakeBytesACell = 60;

/// What a frame's gusts cost, in steps of a wake.
constexpr double kGustCost = 10;

/// In the reference speed, for each cell. Rounding leaves about a thousandth of this.
constexpr double kMostDivergence = 1e-3;

/// The flow without its gusts, at the reference speed, so that other frames can share it.
struct SteadyFlow : BakeState {
  Digest key;
  FlowDomain domain;
  Sliding sliding;
  Velocity faces;

  SteadyFlow(Digest digest, FlowDomain found, const FlowSettings& flow, const GridLayout& layout,
             const BakeContext& context)
      : key(digest),
        domain(std::move(found)),
        sliding(flow.walls, domain, layout, context),
        faces(domain.grid.at_rest()) {}

  StateArrays arrays() { return StateArrays(faces[0], faces[1], faces[2]); }
};

GridLayout flow_layout(const FlowSettings& flow, const Bake& bake) {
  GridLayout layout = layout_of(bake, 1);
  layout.tiles = flow.tile;
  return layout.with_channels(layout.dimensions);
}

bool has_tracks(const FlowSettings& flow) { return std::ranges::any_of(flow.regions(), &Region::moves); }

/// Whether frames may differ that have the same steady flow.
bool shares_steady_flow(const FlowSettings& flow, const Bake& bake) {
  return flow.gusts || bake.modulate || bake.provenance.is_animated;
}

/// The work of the first frame over that of a later one, which only adds its gusts unless something moves.
double lead_in(const FlowSettings& flow, const Bake& bake, const Drive& drive, const GridLayout& layout,
               const BakeContext& context) {
  const auto moves = [&](const Region* region) { return scalar::is_moving(*region, context); };
  if (!flow.wake || !flow.gusts || bake.provenance.is_animated || std::ranges::any_of(flow.regions(), moves))
    return 1;
  return 1 + wake_steps(MacGrid(layout), drive) / kGustCost;
}

Digest steady_key(const FlowSettings& flow, const Drive& drive, const GridLayout& layout,
                  const BakeContext& context) {
  Digest key = key_of(layout).then("flow").then(flow.wake).then(flow.walls.size()).then(flow.inlets.size());
  for (const Region* region : flow.regions()) key = key.then(region_key(*region, context));
  return key.then(bytes_of(std::array{drive.wind}));
}

/// Returns a line about how it went.
std::string solve_steady(const FlowSettings& flow, const Drive& drive, SteadyFlow& steady,
                         Progress progress) {
  const Domain& domain = steady.domain;
  solve::Projection projection(domain);
  for (int axis = 0; axis < domain.grid.dimensions; ++axis) {
    std::ranges::fill(steady.faces[axis], float(drive.wind[axis]));
  }
  int iterations = projection.project_fully(domain, steady.faces, progress.part(flow.wake ? 0.03 : 1));
  const int steps = flow.wake ? wake_steps(domain.grid, drive) : 0;
  if (flow.wake) {
    develop_wakes(steady.domain, drive, projection, steady.faces, progress.part(0.94));
    iterations = projection.project_fully(domain, steady.faces, progress.part(0.03));
  }
  const float divergence = projection.largest_divergence(steady.faces);
  if (!(divergence <= kMostDivergence * std::max(peak_speed(domain, steady.faces), 1.0F))) {
    throw failure(
        fmt::format("the pressure did not converge: after {} iterations a cell's divergence is {:.2g} "
                    "of the speed",
                    iterations, divergence));
  }
  return fmt::format("{} steps, {} iterations, divergence {:.2e}", steps, iterations, divergence);
}

std::shared_ptr<const SteadyFlow> steady_flow(const FlowSettings& flow, const Bake& bake, const Drive& drive,
                                              const BakeContext& context, std::vector<std::string>& details) {
  const GridLayout layout = flow_layout(flow, bake);
  const Digest key = steady_key(flow, drive, layout, context);
  auto earlier = std::dynamic_pointer_cast<const SteadyFlow>(context.earlier_state());
  if (earlier && earlier->key == key) return earlier;

  auto steady =
      std::make_shared<SteadyFlow>(key, flow_domain(flow, drive, layout, context), flow, layout, context);
  const bool is_shared = shares_steady_flow(flow, bake);
  if (is_shared && steady->arrays().load(key, context)) return steady;
  details.push_back(solve_steady(flow, drive, *steady, context.progress()));
  if (is_shared) steady->arrays().store(key, context);
  return steady;
}

/// They weaken with the steady flow, or they would stir sheltered rooms. All of this is linear in the gusts,
/// so those that loop still do.
void add_gusts(const Grid& gusts, const SteadyFlow& steady, const Drive& drive, const GridLayout& layout,
               Velocity& centres) {
  Domain domain = steady.domain;
  domain.held.clear();
  const MacGrid& grid = domain.grid;
  Velocity gust = sample_vectors(gusts, layout, Vec3::all(1 / drive.speed) / grid.sides);
  grid.for_each_cell([&](Cell, int at) {
    const Vec3 mean =
        Vec3{centres[0][at], centres[1][at], grid.dimensions == 3 ? centres[2][at] : 0} * grid.sides;
    for (int axis = 0; axis < grid.dimensions; ++axis) gust[axis][at] *= float(std::min(length(mean), 1.0));
  });
  Velocity faces = faces_from_centres(grid, gust);
  solve::Projection(domain).project_fully(domain, faces);
  solve::add(faces, 1, steady.faces);
  centres = centres_in(steady.domain, drive, faces);
}

BakePlan FlowBake::plan(const Bake& bake, const BakeContext& context) const {
  const GridLayout layout = flow_layout(flow, bake);
  const SourceLocation& location = bake.provenance.location;
  check_cells(layout, location);
  ErrorList errors;
  errors.attempt(location, [&] { check_remap_and_modulate(bake, layout.channels, context); });
  if (flow.gusts) errors.attempt(location, [&] { require_vectors(*flow.gusts, "gusts", context); });
  scalar::RegionReview regions(layout, context);
  for (const Region& wall : flow.walls) errors.attempt(location, [&] { regions.add_barrier(wall); });
  for (const Region& outlet : flow.outlets) {
    errors.attempt(location,
                   [&] { regions.check_source(outlet, "this outlet", outlet.provenance.location); });
  }
  errors.raise();
  // Finding the domain is too slow to repeat for each frame; those after the first are checked as they run.
  const Drive drive(flow, layout, location);
  if (!flow.inlets.empty() && drive.speed > 0 && context.time() == 0) {
    flow_domain(flow, drive, layout, context);
  }
  if (drive.speed == 0 && !bake.provenance.is_animated) {
    context.warn(location, "this flow has no speed along its grid, so it is 0 everywhere and has no gusts");
  }
  if (flow.tile && flow.gusts && !context.layout(*flow.gusts).tiles) {
    context.warn(flow.gusts->location,
                 fmt::format("'{}' does not tile, so the gusts will show a seam", flow.gusts->text));
  }

  const double bytes_a_cell = kFlowBytesACell + (flow.wake || flow.gusts ? kWakeBytesACell : 0);
  return {.parts = {{"", {.layout = layout, .walls = flow.walls.empty() ? "" : kWalls}},
                    {kWalls, {layout.with_channels(1)}}},
          .working_bytes = bytes_a_cell * MacGrid::array_size_for(layout),
          .reads_time = has_tracks(flow),
          .resumes = shares_steady_flow(flow, bake),
          .lead_in = lead_in(flow, bake, drive, layout, context)};
}

Baked FlowBake::run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const {
  const GridLayout layout = flow_layout(flow, bake);
  const Drive drive(flow, layout, bake.provenance.location);
  Baked baked;
  if (wanted.contains(kWalls)) {
    baked.grids[kWalls] =
        std::make_shared<const Grid>(wall_grid(mark_walls(flow.walls, layout, context), layout));
  }
  if (!wanted.contains("")) return baked;
  if (drive.speed == 0) {
    baked.grids[""] = std::make_shared<const Grid>(layout, 0.0F);
    return baked;
  }

  const std::shared_ptr<const SteadyFlow> steady = steady_flow(flow, bake, drive, context, baked.details);
  Velocity centres = centres_in(steady->domain, drive, steady->faces);
  if (flow.gusts) {
    require_finite(context.grid(*flow.gusts), *flow.gusts);
    add_gusts(context.grid(*flow.gusts), *steady, drive, layout, centres);
    if (!std::isfinite(peak_speed(steady->domain, centres))) {
      throw bad_input(flow.gusts->location, "beside this flow, these gusts are too strong for 32-bit floats");
    }
  }
  Grid velocity = vector_grid(centres, steady->domain.marks, layout, steady->domain.grid.sides * drive.speed);
  steady->sliding.apply(velocity);
  baked.grids[""] = remap_and_modulate(std::move(velocity), bake, context);
  if (shares_steady_flow(flow, bake)) baked.state = steady;
  return baked;
}

}  // namespace

extern const BakeKind kFlow{"flow", make_bake<FlowBake>};

}  // namespace fieldbake

// `type: advect`: a source carried along by a wind, as a plume.
#include <fmt/core.h>

#include "bake/advect/upwind.h"
#include "bake/common.h"

namespace fieldbake {
namespace {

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
  GridLayout layout = layout_like(advect.source, bake, context);
  const GridLayout wind = context.layout(advect.wind);
  layout.tiles = source.tiles && wind.tiles && layout.bounds == source.bounds && layout.bounds == wind.bounds;
  return layout;
}

/// Follows every cell's path. Points are measured from the grid's lowest corner.
void fill(Grid& grid, const Upwind& upwind, Progress progress) {
  const GridLayout& layout = grid.layout;
  const Cell shape = layout.size[2] == 1 ? Cell{8, 8, 1} : Cell{4, 4, 4};
  const auto bricks = [&](int axis) { return size_t(layout.size[axis] - 1) / shape[axis] + 1; };
  const Vec3 h = layout.cell_size();
  parallel_for(bricks(0) * bricks(1) * bricks(2), 8, progress, [&](size_t begin, size_t end) {
    std::vector<float> values(size_t(kBrickCells) * layout.channels);
    for (size_t brick = begin; brick < end; ++brick) {
      const std::array brick_at{brick % bricks(0), brick / bricks(0) % bricks(1),
                                brick / bricks(0) / bricks(1)};
      std::array<Cell, kBrickCells> cells;
      BrickPoints starts;
      for (int n = 0; n < kBrickCells; ++n) {
        // A brick that overhangs the grid repeats the last cell.
        Cell& cell = cells[n] = {n % shape[0], n / shape[0] % shape[1], n / shape[0] / shape[1]};
        for (int axis = 0; axis < 3; ++axis) {
          cell[axis] = std::min(int(brick_at[axis]) * shape[axis] + cell[axis], layout.size[axis] - 1);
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

BakePlan AdvectBake::plan(const Bake& bake, const BakeContext& context) const {
  if (trail) require_one_channel(source, "bake", context);
  require_vectors(wind, "by", context);
  for (const BakeRef& ref : {source, wind}) {
    if (double(context.layout(ref).values()) < kMostCells) continue;
    throw bad_input(ref.location, fmt::format("'{}' is over the limit of 2^31 values for a plume", ref.text));
  }
  if (const Vec3 n = context.layout(wind).counts();
      largest(n) > WindTable::kLongestSide || (n.x + 2) * (n.y + 2) * (n.z + 2) >= kMostCells) {
    throw bad_input(wind.location, fmt::format("'{}' has too many cells for a plume's wind", wind.text));
  }
  const GridLayout layout = layout_for(*this, bake, context);
  check_remap_and_modulate(bake, layout.channels, context);
  // The wind is copied at four floats a cell, and the source is summarised at up to two.
  const double copies = 4 * double(context.layout(wind).cells()) + 2 * double(context.layout(source).cells());
  return {.parts = {{"", {layout}}}, .working_bytes = copies * sizeof(float)};
}

Baked AdvectBake::run(const Bake& bake, const PartNames&, const BakeContext& context) const {
  for (const BakeRef& ref : {source, wind}) require_finite(context.grid(ref), ref);
  Grid grid(layout_for(*this, bake, context));
  const Vec3 anchor = grid.layout.world_from_grid(grid.layout.bounds.min);
  fill(grid, prepare_upwind(context.grid(source), context.grid(wind), anchor, duration, trail),
       context.progress());
  return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
}

}  // namespace

extern const BakeKind kAdvect{"advect", make_bake<AdvectBake>};

}  // namespace fieldbake

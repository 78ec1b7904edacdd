// `type: path`: the length of the shortest way to a goal, round walls. See docs/distances.md.
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/gradient.h"
#include "bake/path/marching.h"
#include "bake/regions.h"
#include "bake/scalar/region.h"

namespace fieldbake {
namespace {

using path::Ring;

/// For each cell: the distance in double, the cost, and the marks of walls and goals.
constexpr double kWorkingBytes = 8 + 4 + 2;

struct PathBake final : BakeType {
  std::vector<Region> goals, walls;
  std::optional<BakeRef> cost;
  double unreachable = -1;

  void describe(Keys& keys) override {
    keys.add("goals", goals, "Where the ways end; these cells hold 0.").required();
    keys.add("walls", walls, "What the ways go round.");
    keys.add("cost", cost, "A positive one-channel bake that multiplies length.");
    keys.add("unreachable", unreachable, "The value of walls, and of cells with no way to a goal.");
    keys.add_rule([this](Review& review) {
      if (goals.empty()) review.reject("goals", "'goals' must hold at least one region");
    });
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    const GridLayout layout = layout_of(bake, 1), vectors = layout.with_channels(layout.dimensions);
    check_remap_and_modulate(bake, 1, context);
    if (cost) require_one_channel(*cost, "cost", context);
    review_regions(goals, "this goal", layout, context);
    review_regions(walls, "this wall", layout, context);
    const std::string drawn = walls.empty() ? "" : "walls";
    return {.parts = {{"", {.layout = layout, .walls = drawn}},
                      {"direction", {.layout = vectors, .walls = drawn}},
                      {"gradient", {.layout = vectors, .walls = drawn}},
                      {"walls", {layout}}},
            .working_bytes = kWorkingBytes * Ring::size_for(layout),
            .reads_time = any_moves(goals) || any_moves(walls)};
  }

  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override {
    const Ring ring(layout_of(bake, 1));
    const std::vector<uint8_t> is_wall = cells_in(walls, ring.layout, context);
    Buffer<double> distances = start(ring, is_wall, context);
    path::march(ring, distances, cost ? costs(ring, is_wall, context) : Buffer<float>(), context.progress());

    Baked baked;
    const auto keep = [&](const char* part, const auto& make) {
      if (wanted.contains(part)) baked.grids[part] = std::make_shared<const Grid>(make());
    };
    keep("direction", [&] { return path::directions_of(ring, distances); });
    keep("walls", [&] {
      Grid grid(ring.layout);
      std::ranges::copy(is_wall, grid.values.begin());
      return grid;
    });
    if (!wanted.contains("") && !wanted.contains("gradient")) return baked;

    std::vector<uint8_t> is_closed(ring.layout.cells());
    Grid lengths(ring.layout);
    ring.for_each([&](size_t cell, ptrdiff_t at) {
      is_closed[cell] = distances[at] == kInfinity ? 1 : 0;
      lengths.values[cell] = is_closed[cell] ? 0 : float(distances[at]);
      if (std::isinf(lengths.values[cell]))
        throw bad_input("the ways are too long for 32-bit floats; lower 'cost'");
    });
    apply_remap_and_modulate(lengths, bake, context);
    keep("gradient", [&] { return gradient_of(lengths, is_closed.data()); });
    for (size_t cell = 0; cell < is_closed.size(); ++cell) {
      if (is_closed[cell]) lengths.values[cell] = float(unreachable);
    }
    keep("", [&] { return std::move(lengths); });
    return baked;
  }

  Buffer<double> start(const Ring& ring, const std::vector<uint8_t>& is_wall,
                       const BakeContext& context) const {
    const GridLayout& layout = ring.layout;
    Buffer<double> distances(ring.size, path::kWall);
    ring.for_each(
        [&](size_t cell, ptrdiff_t at) { distances[at] = is_wall[cell] ? path::kWall : path::kUnreached; });
    for (const Region& goal : goals) {
      const scalar::CellSet cells(goal, layout, context.time(), context);
      bool is_open = false;
      cells.for_each([&](scalar::Cell cell) {
        if (is_wall[layout.index(cell[0], cell[1], cell[2])]) return;
        distances[ring.index(cell)] = 0;
        is_open = true;
      });
      if (!is_open && !cells.is_empty()) {
        context.warn(goal.provenance.location, "this goal is wholly inside a wall, so no way leads to it");
      }
    }
    return distances;
  }

  Buffer<float> costs(const Ring& ring, const std::vector<uint8_t>& is_wall,
                      const BakeContext& context) const {
    const BakeRef& ref = cost.value();
    const Grid& given = context.grid(ref);
    const Grid copy = has_same_cells(given.layout, ring.layout) ? Grid() : resampled(given, ring.layout);
    const Buffer<float>& values = copy.values.empty() ? given.values : copy.values;
    for (size_t cell = 0; cell < values.size(); ++cell) {
      if (is_wall[cell] || (values[cell] > 0 && std::isfinite(values[cell]))) continue;
      throw bad_input(
          ref.location,
          fmt::format("'cost' must be above 0, but '{}' is {:g} in {}{}", ref.text, values[cell],
                      describe_cell(cell, ring.layout),
                      has_same_extent(given.layout, ring.layout) ? "" : "; a bake is 0 outside its bounds"));
    }
    Buffer<float> all(ring.size, 1);
    ring.for_each([&](size_t cell, ptrdiff_t at) { all[at] = values[cell]; });
    return all;
  }
};

}  // namespace

extern const BakeKind kPath{"path", make_bake<PathBake>};

}  // namespace fieldbake

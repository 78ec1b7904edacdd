// `type: path`: the length of the shortest way to a goal, round walls. See docs/distances.md.
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/coverage.h"
#include "bake/fluid/walls.h"
#include "bake/gradient.h"
#include "bake/path/directions.h"
#include "bake/path/marching.h"
#include "bake/regions.h"
#include "bake/scalar/region_review.h"

namespace fieldbake {
namespace {

using path::PaddedGrid;

/// For each cell: the distance in double, the cost, and the marks of walls and goals.
constexpr double kWorkingBytes = 8 + 4 + 2;
constexpr double kLargestFloat = std::numeric_limits<float>::max();

Grid grid_of_marks(const GridLayout& layout, const std::vector<uint8_t>& marks) {
  Grid grid(layout);
  std::ranges::copy(marks, grid.values.begin());
  return grid;
}

/// An object that slips between the cells' centres is made a cell thick.
std::vector<uint8_t> wall_cells(const std::vector<Region>& walls, const GridLayout& layout,
                                const BakeContext& context) {
  std::vector<Region> objects, others;
  for (const Region& wall : walls) (wall.object ? objects : others).push_back(wall);
  std::vector<uint8_t> is_wall = cells_in(others, layout, context);
  if (objects.empty()) return is_wall;
  const solve::MacGrid grid(layout);
  solve::Marks marks = fluid::mark_walls(objects, layout, context);
  fluid::fill_cuts(marks, grid);
  grid.for_each_cell([&](Cell cell, int at) {
    if (marks[at] & solve::mark::kSolid) is_wall[layout.index(cell[0], cell[1], cell[2])] = 1;
  });
  return is_wall;
}

struct Lengths {
  Grid grid;  ///< 0 where there is no way
  std::vector<uint8_t> has_no_way;
};

Lengths lengths_of(const PaddedGrid& padded, std::span<const double> distances) {
  Lengths lengths{Grid(padded.layout), std::vector<uint8_t>(padded.layout.cells())};
  padded.for_each([&](size_t cell, ptrdiff_t at) {
    const bool has_way = distances[at] < kInfinity;
    if (has_way && distances[at] > kLargestFloat) {
      throw bad_input("the ways are too long for 32-bit floats; lower 'cost'");
    }
    lengths.grid.values[cell] = has_way ? float(distances[at]) : 0;
    lengths.has_no_way[cell] = has_way ? 0 : 1;
  });
  return lengths;
}

struct PathBake final : BakeType {
  std::vector<Region> goals, walls;
  std::optional<BakeRef> cost;
  double unreachable = -1;

  void describe(Keys& keys) override {
    keys.add("goals", goals, "Where the ways end; these cells hold 0.").required();
    keys.add("walls", walls, "What the ways go round.");
    keys.add("cost", cost, "A positive one-channel bake that multiplies length.");
    keys.add("unreachable", unreachable, "The value of walls, and of cells with no way to a goal.")
        .within(-1e38, 1e38);
    keys.add_rule([this](Review& review) {
      if (goals.empty()) review.reject("goals", "'goals' must hold at least one region");
    });
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    const GridLayout layout = layout_of(bake, 1), vectors = layout.with_channels(layout.dimensions);
    check_remap_and_modulate(bake, 1, context);
    if (cost) {
      require_one_channel(*cost, "cost", context);
      review_coverage(*cost, layout, context);
    }
    review_regions(goals, "this goal", layout, context);
    scalar::RegionReview review(layout, context);
    ErrorList errors;
    for (const Region& wall : walls)
      errors.attempt(wall.provenance.location,
                     [&] { wall.object ? review.add_barrier(wall) : review.add_wall(wall); });
    errors.raise();
    const std::string drawn = walls.empty() ? "" : "walls";
    return {.parts = {{"", {.layout = layout, .walls = drawn}},
                      {"direction", {.layout = vectors, .walls = drawn}},
                      {"gradient", {.layout = vectors, .walls = drawn}},
                      {"walls", {layout}}},
            .working_bytes = kWorkingBytes * double(PaddedGrid(layout).size),
            .reads_time = any_moves(goals) || any_moves(walls)};
  }

  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override {
    const PaddedGrid padded(layout_of(bake, 1));
    const std::vector<uint8_t> is_wall = wall_cells(walls, padded.layout, context);
    Buffer<double> distances = start(padded, is_wall, context);
    path::march(padded, distances, cost ? costs(padded, is_wall, context) : Buffer<float>(),
                context.progress());

    Baked baked;
    const auto keep = [&](const char* part, Grid grid) {
      baked.grids[part] = std::make_shared<const Grid>(std::move(grid));
    };
    if (wanted.contains("direction")) keep("direction", path::directions_of(padded, distances));
    if (wanted.contains("walls")) keep("walls", grid_of_marks(padded.layout, is_wall));
    if (!wanted.contains("") && !wanted.contains("gradient")) return baked;

    auto [lengths, has_no_way] = lengths_of(padded, distances);
    apply_remap_and_modulate(lengths, bake, context);
    if (wanted.contains("gradient")) keep("gradient", gradient_of(lengths, has_no_way.data()));
    for (size_t cell = 0; cell < has_no_way.size(); ++cell) {
      if (has_no_way[cell]) lengths.values[cell] = float(unreachable);
    }
    if (wanted.contains("")) keep("", std::move(lengths));
    return baked;
  }

  Buffer<double> start(const PaddedGrid& padded, const std::vector<uint8_t>& is_wall,
                       const BakeContext& context) const {
    const GridLayout& layout = padded.layout;
    Buffer<double> distances(padded.size, path::kWall);
    padded.for_each(
        [&](size_t cell, ptrdiff_t at) { distances[at] = is_wall[cell] ? path::kWall : path::kUnreached; });
    for (const Region& goal : goals) {
      const scalar::CellSet cells(goal, layout, context.time(), context);
      bool is_open = false;
      cells.for_each([&](Cell cell) {
        if (is_wall[layout.index(cell[0], cell[1], cell[2])]) return;
        distances[padded.index(cell)] = 0;
        is_open = true;
      });
      if (!is_open && !cells.is_empty()) {
        context.warn(goal.provenance.location, "this goal is wholly inside a wall, so no way leads to it");
      }
    }
    return distances;
  }

  Buffer<float> costs(const PaddedGrid& padded, const std::vector<uint8_t>& is_wall,
                      const BakeContext& context) const {
    const BakeRef& ref = cost.value();
    const Grid& given = context.grid(ref);
    const Grid copy = has_same_cells(given.layout, padded.layout) ? Grid() : resampled(given, padded.layout);
    const Buffer<float>& values = copy.values.empty() ? given.values : copy.values;
    for (size_t cell = 0; cell < values.size(); ++cell) {
      if (is_wall[cell] || (values[cell] > 0 && std::isfinite(values[cell]))) continue;
      throw bad_input(ref.location, fmt::format("'cost' must be above 0, but '{}' is {:g} in {}{}", ref.text,
                                                values[cell], describe_cell(cell, padded.layout),
                                                has_same_extent(given.layout, padded.layout)
                                                    ? ""
                                                    : "; a bake is 0 outside its bounds"));
    }
    Buffer<float> all(padded.size, 1);
    padded.for_each([&](size_t cell, ptrdiff_t at) { all[at] = values[cell]; });
    return all;
  }
};

}  // namespace

extern const BakeKind kPath{"path", make_bake<PathBake>};

}  // namespace fieldbake

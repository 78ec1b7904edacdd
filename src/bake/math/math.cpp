// `type: math`: an expression of other bakes, the position and the time. See docs/combining.md.
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/coverage.h"
#include "bake/math/compile.h"
#include "bake/math/evaluate.h"
#include "formats/volume/axes.h"

namespace fieldbake {
namespace {

Error not_finite(const Grid& grid, size_t cell, const SourceLocation& location) {
  const GridLayout& layout = grid.layout;
  const bool is_nan = std::ranges::any_of(std::span(&grid.values[cell * layout.channels], layout.channels),
                                          [](float value) { return std::isnan(value); });
  return bad_input(location,
                   fmt::format("the result is not finite in {}: it is {}", describe_cell(cell, layout),
                               is_nan ? "NaN, as from 0 / 0, or the root or log of a negative number"
                                      : "infinite, as from a division by 0, log(0) or an overflow"));
}

void require_no_overflow(const Grid& grid, const SourceLocation& location) {
  const auto first = std::ranges::find_if(grid.values, [](float value) { return std::isinf(value); });
  if (first == grid.values.end()) return;
  throw not_finite(grid, size_t(first - grid.values.begin()) / grid.layout.channels, location);
}

struct MathBake final : BakeType {
  Name expr;
  std::optional<bool> tile;
  math::Expression expression;

  void describe(Keys& keys) override {
    keys.add("expr", expr, "The formula for each cell. The grid defaults to that of the first bake in it.")
        .required();
    keys.add("tile", tile, "Whether the grid repeats outside its bounds.")
        .by_default("if its bakes all tile over the same bounds, and it does not read `p`");
  }

  std::vector<BakeRef> link(const BakeNames& bakes) override {
    expression = math::Expression(expr, bakes);
    return expression.refs;
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    const auto [program, layout] = prepare(bake, context);
    check_remap_and_modulate(bake, layout.channels, context);
    for (const BakeRef& ref : expression.refs) review_coverage(ref, layout, context);
    if (program.is_vector && layout.is_packed) {
      context.warn(expr.location,
                   fmt::format("a vector on a 3D grid has 3 channels, so these {} are written as "
                               "they are; use vec(x, y, z), or pack for plain channels",
                               layout.channels));
    }
    return {.parts = {{"", {layout}}}, .reads_time = program.reads_time};
  }

  Baked run(const Bake& bake, const PartNames&, const BakeContext& context) const override {
    const auto [program, layout] = prepare(bake, context);
    std::vector<const Grid*> refs;
    refs.reserve(expression.refs.size());
    for (const BakeRef& ref : expression.refs) refs.push_back(&context.grid(ref));
    Grid grid(layout);
    if (const std::optional<size_t> cell = math::evaluate(program, refs, grid, context.progress())) {
      throw not_finite(grid, *cell, expr.location);
    }
    const GridPtr result = remap_and_modulate(std::move(grid), bake, context);
    if (bake.modulate) require_no_overflow(*result, bake.modulate->location);
    return {.grids = {{"", result}}};
  }

  std::pair<math::Program, GridLayout> prepare(const Bake& bake, const BakeContext& context) const {
    const std::vector<BakeRef>& refs = expression.refs;
    GridLayout layout = refs.empty() ? layout_of(bake, 1) : layout_like(refs.front(), bake, context);
    std::vector<math::RefType> types;
    for (const BakeRef& ref : refs) {
      const GridLayout given = context.layout(ref);
      if (given.channels > 4) {
        throw bad_input(ref.location, fmt::format("'{}' has {} channels, and an expression takes up to 4",
                                                  ref.text, given.channels));
      }
      types.push_back({given.channels, holds_vectors(given)});
      layout.tiles = layout.tiles && given.tiles && has_same_extent(given, layout);
    }
    math::Program program = math::compile(expression, types, layout.dimensions, context.time());
    layout = layout.with_channels(int(program.results.size()));
    layout.is_packed = layout.channels > 1 && !(program.is_vector && holds_vectors(layout));
    layout.tiles = tile.value_or(layout.tiles && !program.reads_position);
    return {std::move(program), layout};
  }
};

}  // namespace

extern const BakeKind kMath{"math", make_bake<MathBake>};

}  // namespace fieldbake

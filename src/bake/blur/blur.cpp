// `type: blur`: a Gaussian blur of another bake.
#include "bake/blur/gaussian.h"
#include "bake/common.h"
#include "bake/coverage.h"
#include "formats/volume/axes.h"

namespace fieldbake {
namespace {

struct BlurBake final : BakeType {
  BakeRef source;
  double radius = 0;

  void describe(Keys& keys) override {
    keys.add("bake", source, "What to blur. The grid defaults to this bake's.").required();
    keys.add("radius", radius, "The Gaussian's standard deviation, in metres.").required().at_least(0);
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    const GridLayout given = context.layout(source), layout = layout_for(bake, context);
    check_remap_and_modulate(bake, layout.channels, context);
    review_coverage(source, layout, context);
    return {.parts = {{"", {layout}}},
            .working_bytes = has_same_cells(given, layout) ? 0 : double(given.values()) * sizeof(float)};
  }

  Baked run(const Bake& bake, const PartNames&, const BakeContext& context) const override {
    Grid grid = context.grid(source);
    blur(grid, radius, context.progress());
    const GridLayout layout = layout_for(bake, context);
    if (has_same_cells(grid.layout, layout)) {
      grid.layout = layout;
    } else {
      grid = resampled(grid, layout);
    }
    return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
  }

  GridLayout layout_for(const Bake& bake, const BakeContext& context) const {
    GridLayout layout = layout_like(source, bake, context);
    layout.is_packed = layout.channels > 1 && !holds_vectors(context.layout(source));
    return layout;
  }
};

}  // namespace

extern const BakeKind kBlur{"blur", make_bake<BlurBake>};

}  // namespace fieldbake

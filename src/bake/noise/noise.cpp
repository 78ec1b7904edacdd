// `type: noise`: fractal noise, in one channel.
#include "bake/common.h"
#include "bake/noise/block.h"
#include "bake/noise/sheet.h"
#include "bake/noise/warp.h"

namespace fieldbake {
namespace {

struct NoiseBake final : BakeType {
  NoiseSettings noise;
  double warp = 0;

  void describe(Keys& keys) override {
    noise.describe(keys);
    keys.add("warp", warp, "Displaces the noise by other noise, by up to this many noise cells.")
        .within(0, 1000);
  }
  BakePlan plan(const Bake& bake, const BakeContext& context) const override;
  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override;
};

GridLayout noise_layout(const NoiseSettings& noise, const Bake& bake) {
  GridLayout layout = layout_of(bake, 1);
  layout.tiles = noise.tile;
  return layout;
}

void fill(const Fractal& fractal, const Block& block, Grid& grid) {
  const auto [width, height, depth] = block.size;
  const std::vector<double> zs = block.centres(grid.layout, 2);
  SheetNoise<float> sheets(fractal, block.centres(grid.layout, 0), block.centres(grid.layout, 1));
  Sheet<float> values(width, height);
  for (int k = 0; k < depth; ++k) {
    sheets.evaluate(zs[k], {&values});
    for (int j = 0; j < height; ++j) {
      std::copy_n(values[j], width, grid.at(block.first[0], block.first[1] + j, block.first[2] + k));
    }
  }
}

BakePlan NoiseBake::plan(const Bake& bake, const BakeContext& context) const {
  const GridLayout layout = noise_layout(noise, bake);
  check_noise(noise, layout, bake.provenance.location);
  check_remap_and_modulate(bake, 1, context);
  return {.parts = {{"", {layout}}}, .reads_time = evolves(noise)};
}

Baked NoiseBake::run(const Bake& bake, const PartNames&, const BakeContext& context) const {
  Grid grid(noise_layout(noise, bake));
  const Fractal fractal = fractal_of(noise, grid.layout, context.time());
  const Warp shifts(noise, warp, grid.layout, context.time());
  for_each_block(grid.layout, context.progress(), [&](const Block& block) {
    warp > 0 ? fill_warped(fractal, shifts, block, grid) : fill(fractal, block, grid);
  });
  return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
}

}  // namespace

extern const BakeKind kNoise{"noise", make_bake<NoiseBake>};

}  // namespace fieldbake

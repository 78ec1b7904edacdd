// `type: irradiance`: a detector for the light of suns, lamps and beams.
#include "bake/irradiance.h"

#include <nlohmann/json.hpp>

#include "bake/common.h"
#include "schema/placement.h"

namespace fieldbake {
namespace {

struct IrradianceBake final : BakeType {
  double at = 0;
  bool tile = false;

  void describe(Keys& keys) override {
    keys.add("at", at, "Where its plane lies along the third axis.").within(-kFarthest, kFarthest);
    keys.add("tile", tile, "Light that leaves one side enters the other.");
  }

  bool sees_light() const override { return true; }

  GridLayout layout(const Bake& bake) const {
    GridLayout layout = layout_of(bake, 3);
    if (layout.dimensions != 2) throw bad_input("a detector is 2D, so its 'size' needs two numbers");
    layout.tiles = tile;
    layout.is_packed = true;
    return layout;
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    check_remap_and_modulate(bake, 3, context);
    return {.parts = {{"", {layout(bake)}}, {"spot", {}}},
            .working_bytes = double(layout(bake).values()) * sizeof(double)};
  }

  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override {
    Detected light = context.detect({layout(bake), at, wanted.contains("")});
    const nlohmann::ordered_json spot{
        {"flux", light.flux}, {"centroid", light.centroid}, {"rms_radius", light.rms_radius}};
    Baked baked{.reports = {{"spot", spot.dump(2) + "\n"}}};
    if (wanted.contains("")) baked.grids[""] = remap_and_modulate(std::move(light.irradiance), bake, context);
    return baked;
  }
};

}  // namespace

extern const BakeKind kIrradiance{"irradiance", make_bake<IrradianceBake>};

}  // namespace fieldbake

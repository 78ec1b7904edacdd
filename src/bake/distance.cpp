// `type: distance`: the signed distance to objects.
#include "bake/common.h"

namespace fieldbake {
namespace {

GridLayout distance_layout(const Bake& bake) {
  GridLayout layout = layout_of(bake, 1);
  layout.is_signed_distance = bake.remap.empty() && !bake.modulate;
  return layout;
}

struct DistanceBake final : BakeType {
  std::vector<ObjectName> objects;

  void describe(Keys& keys) override {
    keys.add("objects", objects, "The objects to measure from; the distance is negative inside them.")
        .required();
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    if (objects.empty()) throw bad_input(bake.provenance.location, "'objects' must name at least one object");
    check_remap_and_modulate(bake, 1, context);
    return {.parts = {{"", {distance_layout(bake)}}}};
  }

  Baked run(const Bake& bake, const PartNames&, const BakeContext& context) const override {
    std::vector<const Solid*> solids;
    solids.reserve(objects.size());
    for (const ObjectName& name : objects) solids.push_back(&context.solid(name));

    Grid grid(distance_layout(bake));
    for_each_cell(grid, context.progress(), [&](Vec3 p, float* value) {
      double nearest = kInfinity;
      for (const Solid* solid : solids) nearest = std::min(nearest, solid->nearest(p).distance);
      *value = float(nearest);
    });
    return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
  }
};

}  // namespace

extern const BakeKind kDistance{"distance", make_bake<DistanceBake>};

}  // namespace fieldbake

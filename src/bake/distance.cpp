#include "bake/distance.h"

#include "bake/common.h"

namespace fieldbake {

BakePlan plan(const DistanceBake& distance, const Bake& bake, const BakeContext& context) {
  if (distance.objects.empty()) throw bad_input(bake.origin.place, "'objects' must name at least one object");
  check_remap_and_modulate(bake, 1, context);
  return {.parts = {{"", {layout_of(bake, 1)}}}};
}

Baked run(const DistanceBake& distance, const Bake& bake, const PartNames&, const BakeContext& context) {
  std::vector<const Solid*> solids;
  solids.reserve(distance.objects.size());
  for (const ObjectName& name : distance.objects) solids.push_back(&context.solid(name));

  Grid grid(layout_of(bake, 1));
  for_each_cell(grid, [&](Vec3 p, float* value) {
    double nearest = kInfinity;
    for (const Solid* solid : solids) nearest = std::min(nearest, solid->nearest(p).distance);
    *value = float(nearest);
  });
  return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
}

}  // namespace fieldbake

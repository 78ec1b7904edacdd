// `type: distance`: the signed distance to objects, or to regions of cells. See docs/distances.md.
#include <fmt/core.h>

#include "bake/common.h"
#include "bake/coverage.h"
#include "bake/distance/cells.h"
#include "bake/distance/fit.h"
#include "bake/distance/objects.h"
#include "bake/regions.h"

namespace fieldbake {
namespace {

/// In the terms that an engine's transform takes.
std::string describe_box(const GridLayout& layout) {
  const auto triple = [&](Vec3 along_grid) {
    const Vec3 v = layout.world_from_grid(along_grid);
    return fmt::format("{:.7g} {:.7g} {:.7g}", v.x, v.y, v.z);
  };
  return fmt::format("centre {}, size {}", triple(layout.bounds.centre()), triple(layout.bounds.size()));
}

struct DistanceBake final : BakeType {
  std::vector<ObjectName> objects;
  std::vector<Region> regions;
  std::optional<int> fit;

  void describe(Keys& keys) override {
    keys.add("objects", objects, "The objects to measure from; the distance is negative inside them.");
    keys.add("regions", regions,
             "In place of `objects`: the cells to measure from, such as those of a mask.");
    keys.add("fit", fit,
             "In place of `bounds`: fits square cells to the objects, with this many as a margin.")
        .within(0, 1e9);
    keys.add_rule([this](Review& review) {
      if (review.has("objects") && review.has("regions")) {
        review.reject("regions", "a distance takes 'objects' or 'regions', but not both");
      } else if (review.has("regions")) {
        if (regions.empty()) review.reject("regions", "'regions' must hold at least one region");
        if (fit) review.reject("fit", "'fit' needs 'objects'");
      } else if (objects.empty()) {
        review.reject("objects", review.has("objects") ? "'objects' must name at least one object"
                                                       : "'objects' or 'regions' is required");
      }
      if (fit && review.has("bounds")) {
        review.reject("fit", "a distance takes 'fit' or 'bounds', but not both");
      }
    });
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    check_remap_and_modulate(bake, 1, context);
    const GridLayout layout = layout_for(bake, context);
    review_regions(regions, "this region", layout, context);
    for (const ObjectName& object : objects) review_cut(object, 0, layout, context);
    if (!objects.empty() && !fit && !bake.bounds) {
      context.warn(
          bake.provenance.location,
          fmt::format("without 'bounds' the grid runs from 0 to {:g} m along x, wherever the objects "
                      "are; 'fit: 2' fits it round them",
                      layout.bounds.max.x));
    }
    return {.parts = {{"", {layout}}},
            .working_bytes = regions.empty() ? bytes_for_distances(solids(context))
                                             : double(layout.cells()) * (1 + kCellDistanceBytes),
            .reads_time = any_moves(regions)};
  }

  Baked run(const Bake& bake, const PartNames&, const BakeContext& context) const override {
    const GridLayout layout = layout_for(bake, context);
    Grid grid = regions.empty() ? distance_to_solids(layout, solids(context), context.progress())
                                : distance_to_regions(layout, bake.provenance.location, context);
    Baked baked{.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
    if (fit) baked.details.push_back(describe_box(layout));
    return baked;
  }

  GridLayout layout_for(const Bake& bake, const BakeContext& context) const {
    GridLayout layout = fit ? fitted_layout(objects, *fit, bake, context) : layout_of(bake, 1);
    layout.is_signed_distance = bake.remap.empty() && !bake.modulate;
    return layout;
  }

  std::vector<const Solid*> solids(const BakeContext& context) const {
    std::vector<const Solid*> all;
    all.reserve(objects.size());
    for (const ObjectName& name : objects) all.push_back(&context.solid(name));
    return all;
  }

  Grid distance_to_regions(const GridLayout& layout, const SourceLocation& location,
                           const BakeContext& context) const {
    const std::vector<uint8_t> marks = cells_in(regions, layout, context);
    if (std::ranges::find(marks, 1 - marks.front()) != marks.end()) {
      return distance_to_cells(layout, marks, context.progress());
    }
    const double diagonal = length(layout.world_from_grid(layout.bounds.size()));
    context.warn(location, fmt::format("the regions hold {} cell, so there is no edge to measure from; the "
                                       "distance is the grid's diagonal throughout",
                                       marks.front() ? "every" : "no"));
    return {layout, float(marks.front() ? -diagonal : diagonal)};
  }
};

}  // namespace

extern const BakeKind kDistance{"distance", make_bake<DistanceBake>};

}  // namespace fieldbake

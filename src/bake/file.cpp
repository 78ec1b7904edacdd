// `type: file`: a grid or a picture from a file.
#include <fmt/core.h>

#include "bake/common.h"
#include "core/text.h"
#include "formats/volume/grid_import.h"

namespace fieldbake {
namespace {

/// `remap` applies to a file's background too, unless that is 0. A modulated grid ends at its bounds, as
/// other bakes do.
GridLayout final_layout(const GridLayout& stored, const Bake& bake) {
  if (bake.remap.empty() && !bake.modulate) return stored;
  GridLayout layout = stored.with_channels(stored.channels);
  if (!bake.modulate && stored.background[0] != 0)
    layout.background[0] = float(evaluate(bake.remap, stored.background[0]));
  return layout;
}

struct FileBake final : BakeType {
  InputPath path;
  std::optional<Axes> axes;
  bool flip_y = false;
  std::optional<int> columns;
  std::optional<Interval> range;
  std::vector<std::string> channels;
  std::optional<std::string> name;
  bool tile = false;

  void describe(Keys& keys) override {
    keys.add("path", path, "A grid file, or a picture taken as data.").required();
    keys.add("axes", axes, "The axes that the file is in.")
        .by_default("unreal for .fga, unity for .vf, else y-up");
    keys.add("flip_y", flip_y, "Whether the file's y axis and y component are mirrored.");
    keys.add("columns", columns, "The columns of an atlas, which also needs `size`.").at_least(1);
    keys.add("range", range, "What a picture's black and white stand for.").by_default("[0, 1]");
    keys.add("channels", channels, "The channels to take, such as [A] or [R, G].")
        .by_default("all but filling");
    keys.add("name", name,
             "The grid to take from a .vdb with several; `density[1]` is the second of that name.");
    keys.add("tile", tile, "Whether the grid repeats outside its bounds.");
  }

  BakePlan plan(const Bake& bake, const BakeContext& context) const override {
    const GridLayout layout = final_layout(load(bake, context)->layout, bake);
    check_remap_and_modulate(bake, layout.channels, context);
    return {.parts = {{"", {layout}}}};
  }

  Baked run(const Bake& bake, const PartNames&, const BakeContext& context) const override {
    const GridPtr grid = load(bake, context);
    if (bake.remap.empty() && !bake.modulate) return {.grids = {{"", grid}}};
    Grid changed = *grid;
    changed.layout = final_layout(grid->layout, bake);
    return {.grids = {{"", remap_and_modulate(std::move(changed), bake, context)}}};
  }

  GridPtr load(const Bake& bake, const BakeContext& context) const {
    GridImport import{.axes = axes,
                      .flip_y = flip_y,
                      .columns = columns,
                      .range = range,
                      .name = name,
                      .channels = channels};
    if (bake.bounds) {
      import.bounds = bake.bounds->box();
      import.dimensions = bake.bounds->min.count;
    }
    if (bake.size) {
      import.size = layout_of(bake, 1).size;
      import.dimensions = bake.size->count;
    }
    return context.decoded(
        path, bake.provenance.digest, [&](std::string_view bytes, const MemoryLimit& memory) {
          import.memory = memory;
          Grid grid = import_grid(extension_of(path.path), bytes, import, [&](const std::string& text) {
            context.warn(path.location, fmt::format("{}: {}", path.path.string(), text));
          });
          grid.layout.plane = bake.plane.value_or(Plane::kXz);
          grid.layout.tiles = tile;
          return grid;
        });
  }
};

}  // namespace

extern const BakeKind kFile{"file", make_bake<FileBake>};

}  // namespace fieldbake

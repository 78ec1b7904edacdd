#include "bake/file.h"

#include "bake/common.h"
#include "core/text.h"
#include "formats/grid_import.h"

namespace fieldbake {
namespace {

GridPtr load(const FileBake& file, const Bake& bake, const BakeContext& context) {
  GridImport import{.axes = file.axes,
                    .flip_y = file.flip_y,
                    .columns = file.columns,
                    .range = file.range,
                    .name = file.name,
                    .channels = file.channels};
  if (bake.bounds) {
    import.bounds = bake.bounds->box();
    import.dimensions = bake.bounds->min.count;
  }
  if (bake.size) {
    import.size = layout_of(bake, 1).size;
    import.dimensions = bake.size->count;
  }
  return context.decoded(file.path, bake.origin.digest, [&](std::string_view bytes) {
    Grid grid = import_grid(extension_of(file.path.path), bytes, import);
    grid.layout.plane = bake.plane.value_or(Plane::kXz);
    grid.layout.tiles = file.tile;
    return grid;
  });
}

}  // namespace

BakePlan plan(const FileBake& file, const Bake& bake, const BakeContext& context) {
  const GridLayout layout = load(file, bake, context)->layout;
  check_remap_and_modulate(bake, layout.channels, context);
  return {.parts = {{"", {layout}}}};
}

Baked run(const FileBake& file, const Bake& bake, const PartNames&, const BakeContext& context) {
  const GridPtr grid = load(file, bake, context);
  const bool is_changed = !bake.remap.empty() || bake.modulate;
  return {.grids = {{"", is_changed ? remap_and_modulate(*grid, bake, context) : grid}}};
}

}  // namespace fieldbake

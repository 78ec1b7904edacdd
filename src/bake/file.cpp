#include "bake/file.h"

#include <fmt/core.h>

#include "bake/common.h"
#include "core/text.h"
#include "formats/grid_import.h"

namespace fieldbake {
namespace {

Grid load(const FileBake& file, const Bake& bake, const BakeContext& context) {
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
  const std::string_view bytes = context.bytes(file.path);
  try {
    Grid grid = import_grid(extension_of(file.path.path), bytes, import);
    grid.layout.plane = bake.plane.value_or(Plane::kXz);
    grid.layout.tiles = file.tile;
    return grid;
  } catch (const Error& error) {
    const std::string message =
        fmt::format("{}: {}", file.path.path.string(), error.diagnostics().front().message);
    throw Error(error.fault(), {{file.path.place, message}});
  }
}

}  // namespace

BakePlan plan(const FileBake& file, const Bake& bake, const BakeContext& context) {
  const GridLayout layout = load(file, bake, context).layout;
  check_remap_and_modulate(bake, layout.channels, context);
  // The grid as it is stored, while it is turned.
  return {.parts = {{"", {layout}}}, .working_bytes = double(layout.values() * sizeof(float))};
}

Baked run(const FileBake& file, const Bake& bake, const PartNames&, const BakeContext& context) {
  return {.grids = {{"", remap_and_modulate(load(file, bake, context), bake, context)}}};
}

}  // namespace fieldbake

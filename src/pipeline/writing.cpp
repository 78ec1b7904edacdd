#include "pipeline/writing.h"

#include <fmt/core.h>

#include "formats/volume/atlas.h"
#include "formats/volume/grid_file.h"

namespace fieldbake {

Product product_for(const PlannedOutput& output, const Frame& frame, const Films& films) {
  const std::optional<BakeRef>& ref = output.settings.bake;
  if (!ref) {
    return {.grid = films.film,
            .uncropped = fits_its_range(output.settings) ? films.uncropped : nullptr,
            .facts = FilmFacts::of(frame.snapshot())};
  }
  const Baked& baked = *frame.bake(ref->bake()).result;
  if (!frame.part(*ref).layout) return {.report = baked.reports.at(ref->part())};
  return {.grid = baked.grids.at(ref->part()),
          .walls = output.walls ? baked.grids.at(output.walls->part()) : nullptr,
          .is_opacity = frame.part(*ref).is_opacity};
}

Product as_flipbook(const PlannedOutput& output, const std::vector<Product>& frames) {
  Product packed = frames.front();
  packed.pages = atlas_shape(int(frames.size()), output.settings.options.columns);
  for (GridPtr Product::*member : {&Product::grid, &Product::walls, &Product::uncropped}) {
    if (!(packed.*member)) continue;
    std::vector<GridPtr> grids;
    grids.reserve(frames.size());
    for (const Product& frame : frames) grids.push_back(frame.*member);
    packed.*member = std::make_shared<const Grid>(pack_flipbook(grids, output.settings.options.columns));
  }
  return packed;
}

WrittenFile write_output(const PlannedOutput& output, const Product& product, const JobContext& job) {
  const Stopwatch watch;
  Output settings = output.settings;
  if (product.uncropped) settings.options.range = default_range(*product.uncropped, settings.passes.front());
  WrittenFile file{
      .path = output.path, .name = output.name, .pages = product.pages, .compare = settings.compare};
  const auto warn = [&](const std::string& text) { job.warn({SourceLocation::of_file(output.path), text}); };
  const auto encode = [&](Sink sink) {
    if (!product.grid) {
      sink(product.report);
    } else if (!settings.bake) {
      file.range = develop(*product.grid, settings, product.facts, sink, warn);
    } else {
      file.range = encode_grid(settings.extension(), *product.grid, settings.file_options(),
                               {product.is_opacity, product.walls.get()}, sink, warn);
    }
  };
  try {
    file.bytes = write_file(output.path, encode);
  } catch (...) {
    throw current_error().at(SourceLocation::of_file(output.path));
  }
  if (!settings.bake && !product.facts.is_transparent && !job.options().crop &&
      is_black(*product.grid, settings)) {
    job.note(
        fmt::format("'{}' is all black; add a light or an 'environment' that reaches what the camera sees, "
                    "or name a 'bake' to write",
                    output.name));
  }
  job.time("write " + output.name, watch);
  job.wrote(file);
  return file;
}

}  // namespace fieldbake

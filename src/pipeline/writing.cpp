#include "pipeline/writing.h"

#include <fmt/core.h>

#include "formats/volume/atlas.h"
#include "formats/volume/grid_file.h"
#include "render/sprite.h"

namespace fieldbake {
namespace {

GridPtr in_units(const GridPtr& grid, Units units) {
  if (units == Units::kMetres) return grid;
  auto scaled = std::make_shared<Grid>(*grid);
  const double side = largest(grid->layout.world_from_grid(grid->layout.bounds.size()));
  for (float& value : scaled->values) value = float(value / side);
  scaled->layout.background[0] /= side;
  scaled->layout.is_signed_distance = false;  // its slope is no longer 1
  return scaled;
}

GridPtr cropped(const GridPtr& film, Rect area) {
  if (area == Rect{0, 0, film->layout.size[0], film->layout.size[1]}) return film;
  auto part = std::make_shared<Grid>(GridLayout::image(area.width, area.height, film->layout.channels));
  part->names = film->names;
  for (int y = 0; y < area.height; ++y)
    std::copy_n(film->at(area.x, area.y + y), size_t(area.width) * film->layout.channels, part->at(0, y));
  return part;
}

}  // namespace

Product product_for(const PlannedOutput& output, const Frame& frame, const Films& films) {
  const std::span<const BakeRef> refs = output.settings.refs();
  if (refs.empty()) {
    const GridPtr film = is_sprite(output.settings, frame.snapshot().has_alpha())
                             ? std::make_shared<const Grid>(sprite_of(*films.film, output.settings))
                             : films.film;
    const bool has_windows = output.settings.extension() == ".exr" && !output.settings.flipbook;
    const Rect data = has_windows ? films.scanned : films.shown;
    const Rect display =
        output.settings.window == DisplayWindow::kFrame ? frame.snapshot().render.frame() : films.shown;
    return {.grid = cropped(film, relative_to(films.area, data)),
            .uncropped = fits_its_range(output.settings) ? films.uncropped : nullptr,
            .facts = FilmFacts::of(frame.snapshot(),
                                   has_windows ? std::optional(relative_to(data, display)) : std::nullopt)};
  }
  const auto grid_of = [&](const BakeRef& ref) {
    return frame.bake(ref.bake()).result->grids.at(ref.part());
  };
  const auto values_of = [&](const BakeRef& ref) { return in_units(grid_of(ref), output.settings.units); };
  if (refs.size() > 1) {
    Product product;
    std::ranges::transform(refs, std::back_inserter(product.several), values_of);
    return product;
  }
  const BakeRef& ref = refs.front();
  if (!frame.part(ref).layout) return {.report = frame.bake(ref.bake()).result->reports.at(ref.part())};
  return {.grid = values_of(ref),
          .walls = output.walls ? grid_of(*output.walls) : nullptr,
          .is_opacity = frame.part(ref).is_opacity};
}

Product as_flipbook(const PlannedOutput& output, const std::vector<Product>& frames) {
  Product packed = frames.front();
  packed.pages = atlas_shape(int(frames.size()), output.settings.options.columns);
  for (GridPtr Product::*member : {&Product::grid, &Product::walls, &Product::uncropped}) {
    if (!(packed.*member)) continue;
    std::vector<GridPtr> grids;
    grids.reserve(frames.size());
    for (const Product& frame : frames) grids.push_back(frame.*member);
    packed.*member = std::make_shared<const Grid>(
        pack_flipbook(grids, output.settings.options.columns, output.settings.padding));
  }
  return packed;
}

WrittenFile write_output(const PlannedOutput& output, const Product& product, const JobContext& job,
                         Progress progress) {
  const Stopwatch watch;
  Output settings = output.settings;
  if (product.uncropped) settings.options.range = default_range(*product.uncropped, settings.passes.front());
  WrittenFile file{
      .path = output.path, .name = output.name, .pages = product.pages, .compare = settings.compare};
  const auto warn = [&](const std::string& text) { job.warn({SourceLocation::of_file(output.path), text}); };
  const auto encode = [&](Sink sink) {
    if (!product.several.empty()) {
      std::vector<NamedGrid> grids;
      for (const BakeRef& ref : settings.refs())
        grids.push_back({grid_name_of(ref), product.several[grids.size()]});
      encode_grids(settings.extension(), grids, settings.file_options(), sink, warn, progress);
    } else if (!product.grid) {
      sink(product.report);
    } else if (!settings.bake) {
      file.range = develop(*product.grid, settings, product.facts, sink, warn);
    } else {
      file.range = encode_grid(settings.extension(), *product.grid, settings.file_options(),
                               {product.is_opacity, product.walls.get()}, sink, warn, progress);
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

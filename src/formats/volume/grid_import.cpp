#include "formats/volume/grid_import.h"

#include <fmt/core.h>

#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "formats/volume/atlas.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

/// Whether `test` holds for the values of every cell.
template <class Test>
bool all_cells(const Grid& grid, Test test) {
  for (size_t i = 0; i < grid.values.size(); i += grid.layout.channels) {
    if (!test(&grid.values[i])) return false;
  }
  return true;
}

void keep_channels(Grid& grid, const std::vector<int>& kept) {
  Grid fewer(grid.layout.with_channels(int(kept.size())));
  fewer.layout.is_packed = grid.layout.is_packed && kept.size() > 1;
  for (size_t c = 0; c < kept.size() && grid.layout.channels <= 4; ++c) {
    fewer.layout.background[c] = grid.layout.background[kept[c]];
  }
  float* out = fewer.values.data();
  for (size_t i = 0; i < grid.values.size(); i += grid.layout.channels) {
    for (const int c : kept) *out++ = grid.values[i + c];
  }
  grid = std::move(fewer);
}

void keep_first_channels(Grid& grid, int count) {
  if (count == grid.layout.channels) return;
  std::vector<int> kept(count);
  std::iota(kept.begin(), kept.end(), 0);
  keep_channels(grid, kept);
}

void keep_named_channels(Grid& grid, const std::vector<std::string>& wanted) {
  std::vector<std::string> names = grid.names;
  if (names.empty()) names = {"R", "G", "B", "A"};
  names.resize(grid.layout.channels);
  if (wanted.size() > 4) throw bad_input("'channels' takes at most four");
  std::vector<int> kept;
  for (const std::string& name : wanted) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, lowercase(name), lowercase);
    if (found == names.end())
      throw bad_input(fmt::format("the file has no channel '{}', only {}", name, join(names)));
    kept.push_back(int(found - names.begin()));
  }
  keep_channels(grid, kept);
}

/// Paint programs save a mask with an opaque alpha and three equal colours, if nobody stops them.
void drop_picture_filling(Grid& grid) {
  int count = grid.layout.channels;
  if (count % 2 == 0 && all_cells(grid, [&](const float* v) { return v[count - 1] == 1; })) --count;
  if (count == 3 && all_cells(grid, [](const float* v) { return v[0] == v[1] && v[1] == v[2]; })) count = 1;
  keep_first_channels(grid, count);
}

/// Whether a grid from a format with only 3D grids is what a 2D one is written as.
bool looks_flat(const StoredGrid& stored) {
  const GridLayout& layout = stored.grid.layout;
  const double low = layout.bounds.min.z, high = layout.bounds.max.z;
  return ((low == 0 && high == 1) || low == high) &&
         (layout.channels < 3 || all_cells(stored.grid, [](const float* v) { return v[2] == 0; }));
}

void flatten(GridLayout& layout) {
  layout.dimensions = 2;
  layout.bounds.min.z = 0;
  layout.bounds.max.z = 1;
}

void require_finite(const Grid& grid) {
  if (!std::ranges::all_of(grid.layout.background,
                           [](double value) { return std::isfinite(float(value)); })) {
    throw bad_input("the file's background is not finite, and a bake holds only finite values");
  }
  const auto found = std::ranges::find_if(grid.values, [](float value) { return !std::isfinite(value); });
  if (found == grid.values.end()) return;
  const size_t cell = size_t(found - grid.values.begin()) / grid.layout.channels;
  const size_t nx = grid.layout.size[0], ny = grid.layout.size[1];
  throw bad_input(fmt::format("cell ({}, {}{}) of the file is {}, and a bake holds only finite values",
                              cell % nx, cell / nx % ny,
                              grid.layout.dimensions == 3 ? fmt::format(", {}", cell / nx / ny) : "",
                              std::isnan(*found) ? "NaN" : "infinite"));
}

void require_agreement(const GridLayout& layout, const GridImport& import) {
  if (import.size && (*import.size != layout.size || import.dimensions != layout.dimensions)) {
    const GridLayout given{.dimensions = import.dimensions.value_or(3), .size = *import.size};
    throw bad_input(
        fmt::format("'size' is {}, but the file's grid is {}", format_size(given), format_size(layout)));
  }
  if (import.dimensions && import.dimensions != layout.dimensions) {
    throw bad_input(fmt::format("the file's grid is {0}D, so the corners of 'bounds' need {0} numbers",
                                layout.dimensions));
  }
  if (!(smallest(layout.bounds.size()) > 0))
    throw bad_input("the file's bounds are empty or inside out; give 'bounds'");
}

}  // namespace

Grid import_grid(std::string_view extension, std::string_view bytes, const GridImport& import,
                 FunctionRef<void(const std::string&)> warn) {
  const bool is_chosen = !import.channels.empty();
  StoredGrid stored = decode_stored_grid(extension, bytes,
                                         {.dimensions = import.dimensions,
                                          .name = import.name,
                                          .whole_frame = true,
                                          .color_only = !is_chosen,
                                          .memory = import.memory});
  for (const std::string& warning : stored.warnings) warn(warning);
  Grid& grid = stored.grid;
  const bool is_picture = !grid.names.empty();
  const auto orientation = [&](int dimensions) {
    return Orientation::of(import.axes.value_or(default_axes(extension)), import.flip_y, dimensions);
  };

  if (stored.pads_depth && grid.layout.size[2] == 1 &&
      import.dimensions.value_or(looks_flat(stored) ? 2 : 3) == 2) {
    flatten(grid.layout);
  }
  if (is_chosen) {
    keep_named_channels(grid, import.channels);
  } else if (is_picture) {
    drop_picture_filling(grid);
  } else if (stored.pads_vector) {
    keep_first_channels(grid, std::min(grid.layout.channels, 3));
  }
  grid.names.clear();

  if (is_picture && import.size && import.dimensions == 3) {
    grid = unpack_atlas(grid, orientation(3)(GridLayout{.size = *import.size}).size, import.columns);
  } else if (is_picture && import.columns) {
    throw bad_input("an atlas needs 'size' with three numbers, as well as 'columns'");
  }

  // In 8 bits, the zero of a range falls up to half a code from the nearest one.
  double still = 0;
  if (import.range) {
    for (float& value : grid.values) value = float(mix(import.range->low, import.range->high, value));
    if (grid.layout.background != GridSample{}) {
      for (double& value : std::span(grid.layout.background).first(grid.layout.channels))
        value = mix(import.range->low, import.range->high, value);
    }
    grid.layout.is_signed_distance = false;
    if (is_picture) still = std::abs(import.range->high - import.range->low) * 0.501 / 255;
  }
  const bool may_pad = !is_chosen && (stored.pads_vector || still > 0);
  if (may_pad && grid.layout.dimensions == 2 && grid.layout.channels == 3 &&
      all_cells(grid, [&](const float* v) { return std::abs(v[2]) <= still; })) {
    keep_first_channels(grid, 2);
  }
  require_finite(grid);

  // Turning the bounds puts their corners in order, which would hide that they were not.
  const bool is_inside_out = smallest(grid.layout.bounds.size()) < 0;
  if (const Orientation back = orientation(grid.layout.dimensions).inverse(); back != Orientation{}) {
    grid = OrientedGrid(grid, back).whole();
  }
  if (!stored.has_bounds) grid.layout.bounds = {{}, grid.layout.counts()};
  if (is_inside_out) grid.layout.bounds = {};
  if (import.bounds) grid.layout.bounds = *import.bounds;
  require_agreement(grid.layout, import);
  return std::move(grid);
}

}  // namespace fieldbake

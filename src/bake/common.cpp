#include "bake/common.h"

#include <fmt/core.h>

namespace fieldbake {

GridLayout layout_of(const Bake& bake, int channels) {
  if (!bake.size) throw bad_input(bake.provenance.location, "'size' is required: [nx, ny] or [nx, ny, nz]");
  GridLayout layout{.dimensions = bake.size->count, .channels = channels};
  for (int axis = 0; axis < layout.dimensions; ++axis) layout.size[axis] = int((*bake.size)[axis]);
  layout.bounds = bake.bounds ? bake.bounds->box() : Box{{}, layout.counts()};
  layout.plane = bake.plane.value_or(Plane::kXz);
  return layout;
}

GridLayout layout_like(const BakeRef& source, const Bake& bake, const BakeContext& context) {
  const GridLayout given = context.layout(source);
  GridLayout layout = bake.size ? layout_of(bake, given.channels) : given.with_channels(given.channels);
  if ((bake.bounds ? bake.bounds->min.count : given.dimensions) != layout.dimensions) {
    throw bad_input(bake.provenance.location,
                    fmt::format("'size' and 'bounds' need as many axes each; what is left "
                                "out comes from '{}', which is {}D",
                                source.text, given.dimensions));
  }
  layout.bounds = bake.bounds ? bake.bounds->box() : given.bounds;
  layout.plane = bake.plane.value_or(given.plane);
  layout.tiles = given.tiles && has_same_extent(given, layout);
  layout.is_packed = given.is_packed;
  return layout;
}

bool has_same_extent(const GridLayout& a, const GridLayout& b) {
  return a.dimensions == b.dimensions && a.bounds == b.bounds && (a.dimensions == 3 || a.plane == b.plane);
}

std::array<int, 3> cell_at(size_t index, const GridLayout& layout) {
  const size_t row = index / layout.size[0];
  return {int(index % layout.size[0]), int(row % layout.size[1]), int(row / layout.size[1])};
}

std::string describe_cell(size_t index, const GridLayout& layout) {
  const auto [i, j, k] = cell_at(index, layout);
  const Vec3 p = layout.centre(i, j, k);
  if (layout.dimensions == 2) return fmt::format("cell ({}, {}), at ({:g}, {:g})", i, j, p.x, p.y);
  return fmt::format("cell ({}, {}, {}), at ({:g}, {:g}, {:g})", i, j, k, p.x, p.y, p.z);
}

void require_one_channel(const BakeRef& ref, std::string_view key, const BakeContext& context) {
  if (const int channels = context.layout(ref).channels; channels != 1) {
    throw bad_input(ref.location,
                    fmt::format("'{}' needs one channel, but '{}' has {}", key, ref.text, channels));
  }
}

void require_vectors(const BakeRef& ref, std::string_view key, const BakeContext& context) {
  const GridLayout layout = context.layout(ref);
  if (layout.channels >= layout.dimensions) return;
  throw bad_input(ref.location,
                  fmt::format("'{}' needs a vector for each cell, but the {}D '{}' has {} channel{}", key,
                              layout.dimensions, ref.text, layout.channels, layout.channels == 1 ? "" : "s"));
}

void require_finite(const Grid& grid, const BakeRef& ref) {
  if (std::ranges::all_of(grid.values, [](float value) { return std::isfinite(value); })) return;
  throw bad_input(ref.location, fmt::format("'{}' holds a value that is not finite", ref.text));
}

void check_remap_and_modulate(const Bake& bake, int channels, const BakeContext& context) {
  if (!bake.remap.empty() && channels != 1) {
    throw bad_input(bake.provenance.location,
                    fmt::format("'remap' needs one channel, but this bake has {}", channels));
  }
  if (bake.modulate) require_one_channel(*bake.modulate, "modulate", context);
}

void apply_remap_and_modulate(Grid& grid, const Bake& bake, const BakeContext& context) {
  if (bake.remap.empty() && !bake.modulate) return;
  const Grid* factors = bake.modulate ? &context.grid(*bake.modulate) : nullptr;
  for_each_cell(grid, {}, [&](Vec3 p, float* values) {
    const double factor = factors ? sample_world(*factors, p)[0] : 1;
    for (float& value : std::span(values, grid.layout.channels)) {
      value = float((bake.remap.empty() ? value : evaluate(bake.remap, value)) * factor);
    }
  });
}

GridPtr remap_and_modulate(Grid grid, const Bake& bake, const BakeContext& context) {
  apply_remap_and_modulate(grid, bake, context);
  return std::make_shared<const Grid>(std::move(grid));
}

Grid resampled(const Grid& source, const GridLayout& layout) {
  Grid grid(layout, 0);
  for_each_cell(grid, {}, [&](Vec3 p, float* values) {
    const GridSample sample = sample_world(source, p);
    for (int c = 0; c < std::min(layout.channels, 4); ++c) values[c] = float(sample[c]);
  });
  return grid;
}

void for_each_cell(Grid& grid, Progress progress, FunctionRef<void(Vec3, float*)> visit) {
  const GridLayout& layout = grid.layout;
  const auto [nx, ny, nz] = layout.size;
  parallel_for(size_t(ny) * nz, 1 + 2048 / nx, progress, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const int j = int(row % layout.size[1]), k = int(row / layout.size[1]);
      for (int i = 0; i < layout.size[0]; ++i) {
        visit(layout.world_from_grid(layout.centre(i, j, k)), grid.at(i, j, k));
      }
    }
  });
}

}  // namespace fieldbake

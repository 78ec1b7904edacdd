// Work that all types of bake share.
#pragma once

#include "bake/bake.h"
#include "core/callables.h"

namespace fieldbake {

/// From `size`, `bounds` and `plane`. Throws bad_input if there is no size.
GridLayout layout_of(const Bake& bake, int channels);

/// What `size`, `bounds` and `plane` leave out comes from `source`, as do the channels. It tiles if that does
/// over the same bounds. Throws bad_input.
GridLayout layout_like(const BakeRef& source, const Bake& bake, const BakeContext& context);

/// Whether two grids cover the same space, and whether they also divide it alike.
bool has_same_extent(const GridLayout& a, const GridLayout& b);
inline bool has_same_cells(const GridLayout& a, const GridLayout& b) {
  return has_same_extent(a, b) && a.size == b.size;
}

/// The inverse of `GridLayout::index`.
std::array<int, 3> cell_at(size_t index, const GridLayout& layout);

/// Such as "cell (3, 0), at (1.75, 0.25)".
std::string describe_cell(size_t index, const GridLayout& layout);

/// Throws bad_input unless `ref` is a grid with one channel; `key` is the setting that holds it.
void require_one_channel(const BakeRef& ref, std::string_view key, const BakeContext& context);

/// Throws bad_input unless `ref` holds vectors; `key` is the setting that holds it.
void require_vectors(const BakeRef& ref, std::string_view key, const BakeContext& context);

/// Throws bad_input, at the ref, if a value is not finite.
void require_finite(const Grid& grid, const BakeRef& ref);

/// Throws bad_input unless `remap` and `modulate` suit a grid with this many channels.
void check_remap_and_modulate(const Bake& bake, int channels, const BakeContext& context);

/// Applies `remap`, then `modulate`.
void apply_remap_and_modulate(Grid& grid, const Bake& bake, const BakeContext& context);
GridPtr remap_and_modulate(Grid grid, const Bake& bake, const BakeContext& context);

/// `source` at the centres of the cells of `layout`, which has as many channels.
Grid resampled(const Grid& source, const GridLayout& layout);

/// Calls `visit(world position of the centre, the cell's values)` for every cell, on all cores.
void for_each_cell(Grid& grid, Progress progress, FunctionRef<void(Vec3, float*)> visit);

}  // namespace fieldbake

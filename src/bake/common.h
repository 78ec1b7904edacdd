// Work that all types of bake share.
#pragma once

#include "bake/bake.h"
#include "core/callables.h"

namespace fieldbake {

/// From `size`, `bounds` and `plane`. Throws bad_input if there is no size.
GridLayout layout_of(const Bake& bake, int channels);

/// Throws bad_input unless `ref` is a grid with one channel; `key` is the setting that holds it.
void require_one_channel(const BakeRef& ref, std::string_view key, const BakeContext& context);

/// Throws bad_input unless `remap` and `modulate` suit a grid with this many channels.
void check_remap_and_modulate(const Bake& bake, int channels, const BakeContext& context);

/// Applies `remap`, then `modulate`.
GridPtr remap_and_modulate(Grid grid, const Bake& bake, const BakeContext& context);

/// Calls `visit(world position of the centre, the cell's values)` for every cell, on all cores.
void for_each_cell(Grid& grid, Progress progress, FunctionRef<void(Vec3, float*)> visit);

}  // namespace fieldbake

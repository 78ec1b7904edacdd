// The signed distance to the nearest of many objects.
#pragma once

#include "core/grid.h"
#include "core/progress.h"
#include "geometry/solid.h"

namespace fieldbake {

Grid distance_to_solids(const GridLayout& layout, std::span<const Solid* const> solids, Progress progress);

/// What that needs besides its result.
double bytes_for_distances(std::span<const Solid* const> solids);

}  // namespace fieldbake

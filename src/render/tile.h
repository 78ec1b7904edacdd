// Pixels: every pass of a block of the picture.
#pragma once

#include "core/progress.h"
#include "core/rect.h"
#include "render/world.h"

namespace fieldbake {

/// The channels of the passes, in their order.
std::vector<std::string> channels_of(std::span<const Pass> passes);

struct Tile {
  Grid grid;             ///< with `channels_of` the passes
  size_t lost_rays = 0;  ///< that ran out of steps
};

/// A pixel's values do not depend on the block that it is rendered in.
Tile render_tile(const World& world, std::span<const Pass> passes, Rect pixels, Progress progress = {});

}  // namespace fieldbake

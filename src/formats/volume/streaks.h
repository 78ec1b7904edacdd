// Line-integral convolution (Cabral and Leedom 1993): noise, smeared along a field's streamlines.
#pragma once

#include "core/grid.h"

namespace fieldbake {

/// From a 2D grid of unit or zero vectors, in pixels, to streaks within -1..1, which are 0 where nothing
/// moves.
Grid draw_streaks(const Grid& directions);

}  // namespace fieldbake

// A Gaussian blur, as one convolution along each axis.
#pragma once

#include "core/grid.h"
#include "core/progress.h"

namespace fieldbake {

/// `deviation` is in metres. A grid that does not tile is mirrored at its borders, which keeps both a
/// constant and the total.
void blur(Grid& grid, double deviation, Progress progress);

}  // namespace fieldbake

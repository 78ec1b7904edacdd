// Notices a steady field that is put to finding the way through a maze, which it cannot do.
#pragma once

#include "bake/scalar/layer.h"

namespace fieldbake::scalar {

/// The share of the cells that emitters reach in which the solved field has faded below `tolerance`, and to
/// which walls make the way several times as long as the straight line. Under `least`, it may be given as 0.
double share_lost_in_maze(const Layer& layer, double tolerance, double least);

}  // namespace fieldbake::scalar

// A grid that is fitted round objects.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

/// Square cells, centred on the objects, with at least `margin` cells at every side. Throws bad_input.
GridLayout fitted_layout(const std::vector<ObjectName>& objects, int margin, const Bake& bake,
                         const BakeContext& context);

}  // namespace fieldbake

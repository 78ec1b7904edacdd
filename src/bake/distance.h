// The signed distance to objects.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

BakePlan plan(const DistanceBake& distance, const Bake& bake, const BakeContext& context);
Baked run(const DistanceBake& distance, const Bake& bake, const PartNames& wanted,
          const BakeContext& context);

}  // namespace fieldbake

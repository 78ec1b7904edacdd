// A source carried along by a wind: a plume.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

BakePlan plan(const AdvectBake& advect, const Bake& bake, const BakeContext& context);
Baked run(const AdvectBake& advect, const Bake& bake, const PartNames& wanted, const BakeContext& context);

}  // namespace fieldbake

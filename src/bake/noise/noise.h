// Fractal noise, in one channel.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

BakePlan plan(const NoiseBake& noise, const Bake& bake, const BakeContext& context);
Baked run(const NoiseBake& noise, const Bake& bake, const PartNames& wanted, const BakeContext& context);

}  // namespace fieldbake

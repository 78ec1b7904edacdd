// Curl noise (Bridson, Hourihan and Nordenstam 2007): a wind with no divergence, and its potential.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

BakePlan plan(const CurlBake& curl, const Bake& bake, const BakeContext& context);
Baked run(const CurlBake& curl, const Bake& bake, const PartNames& wanted, const BakeContext& context);

}  // namespace fieldbake

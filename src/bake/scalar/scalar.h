// Scalar fields: values that spread from emitters, around walls, to receptors. See docs/scalar-fields.md.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

BakePlan plan(const ScalarBake& scalar, const Bake& bake, const BakeContext& context);
Baked run(const ScalarBake& scalar, const Bake& bake, const PartNames& wanted, const BakeContext& context);

}  // namespace fieldbake

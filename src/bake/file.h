// A grid or a picture from a file.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

BakePlan plan(const FileBake& file, const Bake& bake, const BakeContext& context);
Baked run(const FileBake& file, const Bake& bake, const PartNames& wanted, const BakeContext& context);

}  // namespace fieldbake

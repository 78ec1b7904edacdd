// Whether a bake covers the grid that samples it.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

/// Warns where `source` misses the cells of `layout` in a way that looks like a forgotten `bounds` or
/// `plane`.
void review_coverage(const BakeRef& source, const GridLayout& layout, const BakeContext& context);

}  // namespace fieldbake

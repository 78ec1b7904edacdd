// Whether a bake or an object meets the grid that samples it in the way that was meant.
#pragma once

#include "bake/bake.h"

namespace fieldbake {

/// Warns where `source` misses the cells of `layout` in a way that looks like a forgotten `bounds` or
/// `plane`.
void review_coverage(const BakeRef& source, const GridLayout& layout, const BakeContext& context);

/// Warns if a face of the object lies in a 2D grid's plane and covers more than that share of it, as a
/// level's floor does.
void review_cut(const ObjectName& object, double share, const GridLayout& layout, const BakeContext& context);

}  // namespace fieldbake

// Lists of regions, for the bakes that only ask which cells they hold.
#pragma once

#include "bake/bake.h"
#include "bake/scalar/settings.h"

namespace fieldbake {

/// Warns of regions that hold no cell or lose a thin line, and throws bad_input for those that do not suit
/// the grid. `what` stands for one in a message, such as "this wall".
void review_regions(const std::vector<Region>& regions, const std::string& what, const GridLayout& layout,
                    const BakeContext& context);

/// A byte for each cell: 1 if one of the regions holds it, and else 0.
std::vector<uint8_t> cells_in(const std::vector<Region>& regions, const GridLayout& layout,
                              const BakeContext& context);

/// Whether a setting of one is animated. The scene's snapshot leaves those for the bake to read.
bool any_moves(const std::vector<Region>& regions);

}  // namespace fieldbake

#include "bake/regions.h"

#include "bake/scalar/region.h"
#include "bake/scalar/region_review.h"

namespace fieldbake {

void review_regions(const std::vector<Region>& regions, const std::string& what, const GridLayout& layout,
                    const BakeContext& context) {
  ErrorList errors;
  for (const Region& region : regions) {
    const SourceLocation& location = region.provenance.location;
    errors.attempt(location, [&] { scalar::reviewed_cells(region, what, location, layout, context); });
  }
  errors.raise();
}

std::vector<uint8_t> cells_in(const std::vector<Region>& regions, const GridLayout& layout,
                              const BakeContext& context) {
  std::vector<uint8_t> marks(layout.cells());
  for (const Region& region : regions) {
    scalar::CellSet(region, layout, context.time(), context).for_each_in_parallel([&](Cell cell) {
      marks[layout.index(cell[0], cell[1], cell[2])] = 1;
    });
  }
  return marks;
}

bool any_moves(const std::vector<Region>& regions) { return std::ranges::any_of(regions, &Region::moves); }

}  // namespace fieldbake

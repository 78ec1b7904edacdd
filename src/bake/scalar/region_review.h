// Warnings about regions that do less than they seem to.
#pragma once

#include "bake/scalar/region.h"

namespace fieldbake::scalar {

/// Each call throws bad_input for a region that does not suit the grid.
class RegionReview {
 public:
  RegionReview(const GridLayout& layout, const BakeContext& context) : layout_(layout), context_(context) {}

  void add_wall(const Region& wall);
  /// A wall that stops a fluid or a path even if it holds no cell.
  void add_barrier(const Region& wall);
  /// After all the walls. `what` names the region in messages.
  void check_source(const Region& region, const std::string& what, const SourceLocation& location) const;

 private:
  const GridLayout& layout_;
  const BakeContext& context_;
  std::vector<CellSet> walls_;
};

/// The cells of one region, with a warning if there are none or a mask loses some.
CellSet reviewed_cells(const Region& region, const std::string& what, const SourceLocation& location,
                       const GridLayout& layout, const BakeContext& context);

/// Whether it is animated, or its object is.
bool is_moving(const Region& region, const BakeContext& context);

}  // namespace fieldbake::scalar

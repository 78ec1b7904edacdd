// The walls of a fluid, on its cells. Unlike a scalar field's, they need no thickness.
#pragma once

#include <functional>

#include "bake/fluid/grids.h"
#include "bake/scalar/settings.h"

namespace fieldbake::fluid {

/// Among the marks of solid cells: it comes from a mask, so the cells are all that is known of its shape.
inline constexpr uint8_t kPainted = 64;

/// A cell is solid if its centre is inside a closed wall. A face is cut if a wall meets the segment between
/// the centres on either side of it.
Marks mark_walls(const std::vector<Region>& walls, const GridLayout& layout, const BakeContext& context);

/// Where a cut parts two open cells, makes one of them solid.
void fill_cuts(Marks& marks, const MacGrid& grid);

/// As `fill_cuts`, and also fills the diagonal gaps between solid cells, so that no interpolation reads
/// through a wall.
void thicken(Marks& marks, const MacGrid& grid);

/// Of all that the region's cells depend on.
Digest region_key(const Region& region, const BakeContext& context);

/// The true shape of a wall, along the grid's own axes.
struct Surface {
  Box bounds;
  Vec3 centre;
  /// Of a sheet or an open mesh, the distance's sign means nothing, but distance x normal is still the way
  /// from the surface to the point.
  std::function<Nearest(Vec3)> nearest;
};

/// None for a mask. It lives no longer than the context.
std::optional<Surface> surface_of(const Region& wall, const GridLayout& layout, const BakeContext& context);

/// Has the faces of the cells at a wall's surface hold its velocity, in cells a frame. `other` is the same
/// wall that many `frames` later, or earlier if they are negative.
void hold_motion(const Surface& now, const Surface& other, int frames, const Marks& marks,
                 const GridLayout& layout, Domain& domain);

}  // namespace fieldbake::fluid

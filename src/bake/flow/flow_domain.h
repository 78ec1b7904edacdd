// Where a flow comes in, what it fills, and where it leaves.
#pragma once

#include "bake/flow/settings.h"
#include "bake/fluid/grids.h"

namespace fieldbake::fluid {

/// A flow is solved with its cells' shortest side and its reference speed as units.
struct Drive {
  double speed = 0;  ///< of the far wind or the fastest inlet, in metres a second
  Vec3 wind;         ///< the far wind; 0 with inlets
  std::vector<Vec3> inlets;

  /// Throws bad_input if a velocity does not suit the grid.
  Drive(const FlowSettings& flow, const GridLayout& layout, const SourceLocation& location);
};

struct FlowDomain : Domain {
  Marks walls;
  Marks marks;                           ///< with the inlets and outlets, and solid wherever nothing can flow
  std::vector<std::vector<int>> inlets;  ///< the cells of each
};

/// The drive's speed must not be 0. Throws bad_input if an inlet, or the far wind, has no way out.
FlowDomain flow_domain(const FlowSettings& flow, const Drive& drive, const GridLayout& layout,
                       const BakeContext& context);

/// The velocity at the centres. Inlets hold their own, and the flow goes on through outlets as it reaches
/// them.
Velocity centres_in(const FlowDomain& domain, const Drive& drive, const Velocity& faces);

}  // namespace fieldbake::fluid

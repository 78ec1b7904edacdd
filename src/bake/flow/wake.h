// Shelter and eddies behind walls: the mean of a short, viscous simulation.
#pragma once

#include "bake/flow/flow_domain.h"
#include "solve/projection.h"

namespace fieldbake::fluid {

/// Replaces a flow without divergence by its mean over time, which has some left. Returns the steps taken.
int develop_wakes(const FlowDomain& domain, const Drive& drive, solve::Projection& projection,
                  Velocity& faces, Progress progress);

}  // namespace fieldbake::fluid

// Shelter and eddies behind walls: the mean of a short, viscous simulation.
#pragma once

#include "bake/flow/flow_domain.h"
#include "solve/projection.h"

namespace fieldbake::fluid {

/// How many steps `develop_wakes` takes.
int wake_steps(const MacGrid& grid, const Drive& drive);

/// Replaces a flow without divergence by its mean over time, which has some left.
void develop_wakes(const FlowDomain& domain, const Drive& drive, solve::Projection& projection,
                   Velocity& faces, Progress progress);

}  // namespace fieldbake::fluid

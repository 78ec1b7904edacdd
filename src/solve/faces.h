// Simple passes over a whole velocity field, on lanes and all cores.
#pragma once

#include "solve/domain.h"

namespace fieldbake::solve {

void stop_closed_faces(const Domain& domain, Velocity& velocity);

/// The mean of each cell's opposite faces. What the ghost cells get means nothing.
void centres_from_faces(const MacGrid& grid, const Velocity& faces, Velocity& centres);

/// to += scale x other
void add(Velocity& to, float scale, const Velocity& other);

/// The largest size of any component in a cell of fluid; infinite if one is not finite.
float peak_speed(const Domain& domain, const Velocity& centres);

}  // namespace fieldbake::solve

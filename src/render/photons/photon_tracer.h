// Follows photons through fields, glass and mirrors.
#pragma once

#include "render/photons/photon_paths.h"

namespace fieldbake {

/// For the lattice's cells from `first` up to `last`. The order depends on the CPU, and nothing else does.
std::vector<Waypoint> trace_photons(const World& world, const Lattice& lattice, const Recording& recording,
                                    int first, int last);

}  // namespace fieldbake

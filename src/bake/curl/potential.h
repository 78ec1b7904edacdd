// A wind's potential at cell centres, and the velocity that differences between those cells give.
#pragma once

#include "bake/curl/wind.h"

namespace fieldbake {

void visit_potential(const Wind& wind, const Block& block, RowVisitor visit);

/// Central differences commute, so the same stencil finds no divergence in this, whatever the potential.
void visit_grid_velocity(const Wind& wind, const Block& block, RowVisitor visit);

}  // namespace fieldbake

// A wind's velocity from the slopes of its noise at each cell's own centre.
#pragma once

#include "bake/curl/wind.h"

namespace fieldbake {

/// The slopes are exact, or central differences over `epsilon` metres if there is one.
void visit_velocity(const Wind& wind, std::optional<double> epsilon, const Block& block, RowVisitor visit);

}  // namespace fieldbake

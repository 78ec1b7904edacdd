// The checks on a scalar bake that need its grid, its masks or its objects.
#pragma once

#include "bake/bake.h"
#include "bake/scalar/layer.h"

namespace fieldbake::scalar {

/// Throws bad_input with every error, and warns of regions that do less than they seem to.
void review(const ScalarSettings& scalar, const Bake& bake, const BakeContext& context);

/// Warns if a steady layer has faded to nothing along the ways through a maze.
void review_solution(const ScalarSettings& scalar, const Layer& layer, const Name& name, const Bake& bake,
                     const BakeContext& context);

}  // namespace fieldbake::scalar

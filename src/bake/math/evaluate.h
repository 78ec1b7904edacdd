// Runs a program over all of a grid's cells.
#pragma once

#include <optional>

#include "bake/math/program.h"
#include "core/grid.h"
#include "core/progress.h"

namespace fieldbake::math {

/// `refs` holds a grid for each of the expression's refs. Returns the index of the first cell that is not
/// finite, if there is one; the cells after it may then be left unset.
std::optional<size_t> evaluate(const Program& program, std::span<const Grid* const> refs, Grid& result,
                               Progress progress);

}  // namespace fieldbake::math

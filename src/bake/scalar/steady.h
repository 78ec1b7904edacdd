// `mode: steady`: the field that no longer changes.
#pragma once

#include "bake/scalar/sources.h"

namespace fieldbake::scalar {

/// Solves the layers that receptors watch, round by round, and then the others that are wanted; adds details
/// to `baked`. Throws failure, at `location`, if one does not converge.
void run_steady(const ScalarSettings& bake, std::vector<Layer>& layers, Sources& sources,
                FunctionRef<bool(size_t layer)> is_wanted, const SourceLocation& location, Progress progress,
                Baked& baked);

}  // namespace fieldbake::scalar

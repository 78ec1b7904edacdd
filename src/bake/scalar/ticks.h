// `mode: ticks`: the rule, step by step.
#pragma once

#include "bake/scalar/settings.h"
#include "bake/scalar/sources.h"

namespace fieldbake::scalar {

/// How many ticks the frame at `time` has had; none for `settle`. Throws bad_input if they are too many.
std::optional<int64_t> tick_count(const ScalarSettings& bake, double time, const SourceLocation& location);

/// A region whose movement keeps each frame from going on from the one before, if there is one.
const Region* restarts_ticks(const ScalarSettings& bake, const BakeContext& context);

/// Takes the layers from all zeros through the bake's ticks, and adds details and a state to `baked`.
/// Throws failure, at `location`, if they should settle and do not.
void run_ticks(const ScalarSettings& bake, std::vector<Layer>& layers, Sources& sources,
               const SourceLocation& location, const BakeContext& context, Baked& baked);

}  // namespace fieldbake::scalar

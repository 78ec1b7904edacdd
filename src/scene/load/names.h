// Checks that what a scene names is there: bakes, objects and materials.
#pragma once

#include "scene/snapshot.h"

namespace fieldbake {

/// Adds the refs in expressions to what their bakes depend on. Reports mistakes, and marks those bakes as
/// broken.
std::vector<Diagnostic> link_bakes(SceneSnapshot& snapshot);

/// Reports each of these refs that names no bake.
std::vector<Diagnostic> check_refs(const std::vector<BakeRef>& refs, const SceneSnapshot& snapshot);

/// Reports each name that refers to nothing, and each cycle among bakes.
std::vector<Diagnostic> check_names(const SceneSnapshot& snapshot);

}  // namespace fieldbake

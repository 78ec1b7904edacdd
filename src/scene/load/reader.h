// Fills described settings from a tree.
#pragma once

#include "scene/load/tree.h"
#include "schema/keys.h"

namespace fieldbake {

/// Reads all that it can, with keyed values taken at `time`, and returns every error on the way.
/// Unless the tree `is_whole`, what it lacks is no error.
std::vector<Diagnostic> read_settings(const Node& root, const Slot& slot, double time, bool is_whole = true);

}  // namespace fieldbake

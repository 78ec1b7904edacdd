// Fills described settings from a tree.
#pragma once

#include "load/tree.h"
#include "settings/keys.h"

namespace fieldbake {

/// Reads all that it can, with keyed values taken at `time`, and returns every error on the way.
std::vector<Diagnostic> read_settings(const Node& root, const Slot& slot, double time);

}  // namespace fieldbake

// Fills described settings from a tree.
#pragma once

#include "load/tree.h"
#include "settings/keys.h"

namespace fieldbake {

struct Reading {
  std::vector<Diagnostic> errors;
  bool is_keyed = false;  ///< whether any value depends on the time
};

/// Reads all that it can, with keyed values taken at `time`, and reports every error on the way.
Reading read_settings(const Node& root, const Slot& slot, double time);

}  // namespace fieldbake

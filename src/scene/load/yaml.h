// YAML text to a tree, with anchors and `<<` resolved.
#pragma once

#include "scene/load/proofread.h"
#include "scene/load/tree.h"

namespace fieldbake {

/// Adds to `errors` what leaves the tree usable, such as a repeated key, and throws bad_input for the rest.
NodePtr parse_yaml(Proofread checked, std::vector<Diagnostic>& errors);

}  // namespace fieldbake

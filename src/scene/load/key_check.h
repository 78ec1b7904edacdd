// Finds the keys that a mapping should not have, and those that it lacks.
#pragma once

#include "scene/load/tree.h"
#include "schema/keys.h"

namespace fieldbake {

/// Where the mapping's kind is not known, any kind's keys pass. If a key is unknown, this tries every kind,
/// and so resets the settings that belong to the chosen one.
std::vector<Diagnostic> unknown_keys(const Node& mapping, const Keys& keys, bool kind_is_known);

/// Those that are required, less any that an `unknown` one was taken for. `owner` names the mapping.
std::vector<Diagnostic> missing_keys(const Node& mapping, std::string_view owner, const Keys& keys,
                                     const std::vector<Diagnostic>& unknown);

}  // namespace fieldbake

// Finds the keys that a mapping should not have, and those that it lacks.
#pragma once

#include "load/tree.h"
#include "settings/keys.h"

namespace fieldbake {

/// `owner` names the mapping. Where its kind is not known, any kind's keys pass.
/// If a key is unknown, this may reset the settings that `keys` describe.
std::vector<Diagnostic> check_keys(const Node& mapping, std::string_view owner, const Keys& keys,
                                   bool kind_is_known);

}  // namespace fieldbake

// Keys in a few words, as the schema and the reference page both put them.
#pragma once

#include <string>

#include "schema/keys.h"

namespace fieldbake {

/// Such as "1 or 3 numbers".
std::string form_in_words(const NumberForm& form);

/// Such as "0 to 1" or "above 0". Limits as far from 0 as `widest` are left out.
std::string limits_in_words(const Limits& limits, double widest);

/// What holds where the key is left out; empty if that is nothing. Ask before writing to the key's slot.
std::string default_in_words(const Key& key);

}  // namespace fieldbake

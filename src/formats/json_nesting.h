// A guard for readers of JSON that recurse.
#pragma once

#include <string_view>

namespace fieldbake {

/// Throws bad_input if lists and objects nest more than 64 deep.
void check_json_nesting(std::string_view text);

}  // namespace fieldbake

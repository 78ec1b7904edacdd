// Backslashes between double quotes, which may be YAML's escapes or part of a Windows path.
// That is decided once for each string: it is a path if any backslash is no escape that a name could mean.
#pragma once

#include <string>
#include <string_view>

namespace fieldbake {

/// The inside of double quotes and the closing quote, at the same length. A path's backslashes become
/// slashes, and JSON's surrogate pairs become YAML's one escape.
std::string with_plain_escapes(std::string_view inside);

/// In a string that is not plainly a path: an escape such as the `\x64` of "bin\x64", which nobody would
/// write for its character. Empty if there is none.
std::string_view doubtful_escape(std::string_view inside);

}  // namespace fieldbake

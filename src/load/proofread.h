// A look over YAML text before it is parsed, for the slips that a parser would misread or explain badly.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/error.h"

namespace fieldbake {

struct Proofread {
  /// For the parser: the same length as the source, with harmless tabs and backslashes made plain.
  std::string text;
  /// The text cannot be trusted if there are any.
  std::vector<Diagnostic> errors;
  /// The likely causes, if the text then fails to parse.
  std::vector<Diagnostic> suspects;
};

/// Throws bad_input for text that is plainly over a limit, without the cost of parsing it.
Proofread proofread(const std::shared_ptr<const Source>& source);

/// Whether `text` begins with a whole "#rrggbb" or "#rgb".
bool starts_with_hex_color(std::string_view text);

inline constexpr const char* kUnquotedColor =
    "an unquoted # starts a comment; put a colour in quotes, as in \"#ff0000\"";

}  // namespace fieldbake

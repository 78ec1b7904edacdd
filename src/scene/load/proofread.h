// A look over YAML text before it is parsed, for the slips that a parser would misread or explain badly.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/error.h"

namespace fieldbake {

struct Proofread {
  std::shared_ptr<const Source> source;
  /// For the parser: the same length as the source, with tabs, backslashes and JSON's escapes made plain.
  std::string text;
  size_t values = 0;  ///< no more than the parser will find
  /// The text cannot be trusted if there are any.
  std::vector<Diagnostic> errors;
  /// The likely causes, if the text then fails to parse.
  std::vector<Diagnostic> suspects;
};

/// Throws bad_input for text that is plainly over a limit, without the cost of parsing it.
Proofread proofread(const std::shared_ptr<const Source>& source);

/// Whether `text` begins with a whole "#rrggbb" or "#rgb".
bool starts_with_hex_color(std::string_view text);

/// What to tell the user if `comment` looks like a value that lacks its quotes; null if it does not.
const char* hint_for_comment(std::string_view comment);

/// Whether a digit at `location` comes straight after a whole number and a comma, as the 5 does in `0,5`.
bool follows_whole_number_and_comma(const SourceLocation& location);

}  // namespace fieldbake

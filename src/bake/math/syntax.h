// The grammar of an expression, which is read into postfix order.
#pragma once

#include <string>
#include <vector>

#include "bake/math/locator.h"

namespace fieldbake::math {

/// Of brackets, calls, signs and powers.
inline constexpr int kDeepestNesting = 200;

struct Term {
  enum Kind { kNumber, kName, kRef, kMember, kCall };

  Kind kind;
  size_t offset;           ///< in bytes, into the expression
  std::string text;        ///< a name, what follows a dot, an operator's symbol or a function's name
  bool is_quoted = false;  ///< in backticks
  float number = 0;
  int operands = 0;  ///< how many of the values before it a call takes; an operator is a call too
  int ref = 0;       ///< which of an Expression's refs; the parser leaves them all as names
};

/// Throws bad_input, with a caret at the mistake.
std::vector<Term> parse(std::string_view expression, const Locator& locate);

}  // namespace fieldbake::math

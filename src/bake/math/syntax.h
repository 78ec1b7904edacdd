// The grammar of an expression, which is read into postfix order.
#pragma once

#include <string>
#include <vector>

#include "schema/values.h"

namespace fieldbake::math {

/// Of brackets, calls, signs and powers.
inline constexpr int kDeepestNesting = 200;

struct Term {
  enum Kind { kNumber, kName, kMember, kOperator, kCall };

  Kind kind;
  size_t offset;           ///< in bytes, into the expression
  std::string text;        ///< a name, what follows a dot, an operator's symbol or a function's name
  bool is_quoted = false;  ///< in backticks
  float number = 0;
  int operands = 0;  ///< how many of the values before it an operator or a call takes
};

/// Where each byte of an expression stands in the scene's text.
class Locator {
 public:
  Locator() = default;
  explicit Locator(const Name& expression);

  SourceLocation operator()(size_t offset) const;

 private:
  bool follow_source(const Name& expression);

  std::shared_ptr<const Source> source_;
  std::vector<std::pair<int, int>> places_;  ///< the line and column of each byte, and of the end
};

/// Throws bad_input, with a caret at the mistake.
std::vector<Term> parse(std::string_view expression, const Locator& locate);

}  // namespace fieldbake::math

// An expression whose names have been looked up in the scene.
#pragma once

#include "bake/bake.h"
#include "bake/math/syntax.h"

namespace fieldbake::math {

struct Expression {
  /// The only names left are `p`, `t` and `pi`, and every member is meant as a channel.
  std::vector<Term> terms;
  std::vector<BakeRef> refs;  ///< once each, in the order of their first use
  Locator locate;

  Expression() = default;
  /// Throws bad_input, with a caret at the mistake.
  Expression(const Name& text, const BakeNames& bakes);
};

/// 0 to 3 for `x`, `y`, `z` or `w`.
std::optional<int> channel_named(std::string_view name);

}  // namespace fieldbake::math

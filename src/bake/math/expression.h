// An expression whose names have been looked up in the scene.
#pragma once

#include "bake/bake.h"
#include "bake/math/syntax.h"

namespace fieldbake::math {

struct Expression {
  /// A name is either `p`, `t` or `pi`, or it is quoted and is one of `refs`. A member is a channel.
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

// Turns an expression into a program, once the channels of its refs are known.
#pragma once

#include "bake/math/expression.h"
#include "bake/math/program.h"

namespace fieldbake::math {

struct RefType {
  int channels;
  bool is_vector;
};

/// There is a type for each of the expression's refs. Throws bad_input, with a caret at the mistake.
Program compile(const Expression& expression, std::span<const RefType> types, int dimensions, double time);

}  // namespace fieldbake::math

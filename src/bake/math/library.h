// The operators and functions of expressions, each as the instructions that it comes to.
#pragma once

#include <string>

#include "bake/math/program.h"

namespace fieldbake::math {

/// Instructions whose operands are the numbers of the instructions that made them.
using Code = std::vector<Instruction>;

struct Value {
  std::vector<int> channels;  ///< the instruction that makes each
  bool is_vector = false;
};

/// These append an instruction, and return its number.
int emit(Code& code, const Instruction& instruction);
inline int emit_constant(Code& code, float value) {
  return emit(code, {.op = Op::kConstant, .constant = value});
}

/// `name` is a function's, or an operator's symbol. Throws bad_input, with no place.
Value call(Code& code, const std::string& name, std::span<const Value> arguments);

}  // namespace fieldbake::math

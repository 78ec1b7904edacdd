// The operators and functions of expressions, each as the instructions that it comes to.
#pragma once

#include <map>
#include <string>

#include "bake/math/program.h"

namespace fieldbake::math {

/// Instructions whose operands are the numbers of the instructions that made them.
struct Code {
  std::vector<Instruction> instructions;
  std::map<Instruction, int> numbers;
};

struct Value {
  std::vector<int> channels;  ///< the instruction that makes each
  bool is_vector = false;
};

/// These return the instruction's number, and append it only if it is new, so that nothing is computed twice.
int emit(Code& code, const Instruction& instruction);
inline int emit_constant(Code& code, float value) {
  return emit(code, {.op = Op::kConstant, .constant = value});
}

/// `name` is a function's, or an operator's symbol. Throws bad_input, with no place.
Value call(Code& code, const std::string& name, std::span<const Value> arguments);

}  // namespace fieldbake::math

#include "bake/math/compile.h"

#include <fmt/core.h>

#include "bake/math/library.h"

namespace fieldbake::math {
namespace {

Value constant(Code& code, double number) { return {{emit_constant(code, float(number))}}; }

Value load_position(Code& code, int dimensions) {
  Value value{.is_vector = true};
  for (int axis = 0; axis < dimensions; ++axis) {
    value.channels.push_back(emit(code, {.op = Op::kLoad, .input = axis}));
  }
  return value;
}

Value load_ref(Code& code, int ref, RefType type) {
  Value value{.is_vector = type.is_vector};
  for (int channel = 0; channel < type.channels; ++channel) {
    value.channels.push_back(emit(code, {.op = Op::kLoad, .input = kAxisInputs + ref, .channel = channel}));
  }
  return value;
}

Value channel_of(const Value& value, const std::string& name) {
  if (name == "gradient") throw bad_input("only a bake has a gradient; make this value a bake of its own");
  const std::optional<int> channel = channel_named(name);
  if (!channel) throw bad_input(fmt::format("'.{}' is no channel; those are .x, .y, .z and .w", name));
  if (const size_t count = value.channels.size(); size_t(*channel) >= count) {
    throw bad_input(fmt::format("'.{}' is channel {}, but this value has {}", name, *channel + 1, count));
  }
  return {{value.channels[*channel]}};
}

/// Leaves out what no result needs, and lets values that are never needed at once share a register.
void assign_registers(std::span<const Instruction> code, const std::vector<int>& results, Program& program) {
  std::vector<int> registers(code.size(), Instruction::kNone), spare;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i].op != Op::kConstant) continue;
    registers[i] = program.registers++;
    program.constants.push_back(code[i].constant);
  }
  // Going backward, any other value takes a register at its last use and gives it up where it is made.
  const auto register_of = [&](int source) {
    if (registers[source] != Instruction::kNone) return registers[source];
    if (spare.empty()) spare.push_back(program.registers++);
    registers[source] = spare.back();
    spare.pop_back();
    return registers[source];
  };
  for (const int source : results) program.results.push_back(register_of(source));
  for (size_t i = code.size(); i-- > 0;) {
    if (registers[i] == Instruction::kNone || code[i].op == Op::kConstant) continue;
    Instruction& instruction = program.instructions.emplace_back(code[i]);
    for (int& operand : instruction.operands) {
      if (operand != Instruction::kNone) operand = register_of(operand);
    }
    spare.push_back(instruction.result = registers[i]);
  }
  std::ranges::reverse(program.instructions);
}

}  // namespace

Program compile(const Expression& expression, std::span<const RefType> types, int dimensions, double time) {
  Program program;
  Code code;
  const auto built_in = [&](const std::string& name) {
    if (name == "pi") return constant(code, kPi);
    if (name == "t") {
      program.reads_time = true;
      return constant(code, time);
    }
    program.reads_position = true;
    return load_position(code, dimensions);
  };

  std::vector<Value> stack;
  for (const Term& term : expression.terms) {
    try {
      switch (term.kind) {
        case Term::kNumber: stack.push_back(constant(code, term.number)); break;
        case Term::kName: stack.push_back(built_in(term.text)); break;
        case Term::kRef: stack.push_back(load_ref(code, term.ref, types[term.ref])); break;
        case Term::kMember: stack.back() = channel_of(stack.back(), term.text); break;
        case Term::kCall: {
          Value result = call(code, term.text, std::span(stack).last(term.operands));
          stack.resize(stack.size() - term.operands);
          stack.push_back(std::move(result));
        }
      }
    } catch (const Error& error) {
      throw error.at(expression.locate(term.offset));
    }
  }
  program.is_vector = stack.back().is_vector;
  assign_registers(code.instructions, stack.back().channels, program);
  return program;
}

}  // namespace fieldbake::math

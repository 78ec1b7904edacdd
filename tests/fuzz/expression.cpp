// Any text is either refused as an expression, with a place, or compiles to a program that stays within its
// registers and inputs.
#include <cstdlib>

#include "bake/math/compile.h"

namespace {

using namespace fieldbake;

void require(bool condition) {
  if (!condition) std::abort();
}

void check(const math::Program& program, std::span<const math::RefType> types) {
  std::vector<bool> is_set(program.registers);
  const int constants = int(program.constants.size());
  for (int i = 0; i < constants; ++i) is_set.at(i) = true;
  for (const math::Instruction& instruction : program.instructions) {
    for (const int operand : instruction.operands) {
      require(operand == math::Instruction::kNone || (is_set.at(operand) && operand != instruction.result));
    }
    const int ref = instruction.input - math::kAxisInputs;
    require(instruction.channel < (ref < 0 ? 1 : types[ref].channels));
    require(instruction.op != math::Op::kConstant && instruction.result >= constants);
    is_set.at(instruction.result) = true;
  }
  require(!program.results.empty() && program.results.size() <= 4);
  for (const int result : program.results) require(is_set.at(result));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  const auto source = std::make_shared<const Source>(Source{"scene.yaml", "expr: " + text});
  try {
    const math::Expression expression({text, {source, 1, 7}},
                                      {{"a", nullptr}, {"wind", nullptr}, {"b-c", nullptr}});
    std::vector<math::RefType> types;
    types.reserve(expression.refs.size());
    for (const BakeRef& ref : expression.refs) types.push_back({int(ref.text.size() - 1) % 4 + 1, true});
    check(math::compile(expression, types, 3, 0), types);
  } catch (const Error& error) {
    require(error.diagnostics().size() == 1 && error.diagnostics()[0].location.line > 0);
  }
  return 0;
}

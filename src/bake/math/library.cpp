#include "bake/math/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "core/text.h"

namespace fieldbake::math {
namespace {

/// One channel of a value. Arithmetic on it appends instructions, so formulas below read as formulas.
struct Channel {
  Code* code;
  int source;

  Channel constant(float value) const { return {code, emit_constant(*code, value)}; }
  bool is_constant(float value) const {
    return code->instructions[source] == Instruction{.op = Op::kConstant, .constant = value};
  }
};

template <class... Others>
Channel apply(Op op, Channel first, Others... others) {
  Instruction instruction{op};
  std::ranges::copy(std::array{first.source, others.source...}, instruction.operands.begin());
  return {first.code, emit(*first.code, instruction)};
}

Channel operator+(Channel a, Channel b) { return apply(Op::kAdd, a, b); }
Channel operator-(Channel a, Channel b) { return apply(Op::kSubtract, a, b); }
Channel operator*(Channel a, Channel b) { return apply(Op::kMultiply, a, b); }
Channel operator/(Channel a, Channel b) { return apply(Op::kDivide, a, b); }
Channel clamp(Channel x, Channel low, Channel high) { return apply(Op::kMin, apply(Op::kMax, x, low), high); }

using Channels = std::vector<Channel>;

// Functions that act on each channel alone. They take that channel of every argument.

template <Op kOp>
Channel unary(const Channels& x) {
  return apply(kOp, x[0]);
}
template <Op kOp>
Channel binary(const Channels& x) {
  return apply(kOp, x[0], x[1]);
}
template <Op kOp>
Channel swapped(const Channels& x) {
  return apply(kOp, x[1], x[0]);
}
template <Op kOp>
Channel folded(const Channels& x) {
  Channel result = x[0];
  for (size_t i = 1; i < x.size(); ++i) result = apply(kOp, result, x[i]);
  return result;
}

Channel minus(const Channels& x) { return x.size() == 1 ? apply(Op::kNegate, x[0]) : x[0] - x[1]; }
Channel power(const Channels& x) { return x[1].is_constant(2) ? x[0] * x[0] : binary<Op::kPower>(x); }
Channel clamped(const Channels& x) { return clamp(x[0], x[1], x[2]); }
Channel mix(const Channels& x) { return x[0] * (x[2].constant(1) - x[2]) + x[1] * x[2]; }
Channel fract(const Channels& x) { return x[0] - apply(Op::kFloor, x[0]); }
Channel choose(const Channels& x) { return apply(Op::kIf, x[0], x[1], x[2]); }
Channel smoothstep(const Channels& x) {
  const Channel s = clamp((x[2] - x[0]) / (x[1] - x[0]), x[2].constant(0), x[2].constant(1));
  return s * s * (s.constant(3) - (s + s));
}

// Functions of whole values. They take the channels of every argument.

using Arguments = std::vector<Channels>;

size_t common_channels(const Arguments& arguments, std::string_view name) {
  size_t count = 1;
  for (const Channels& argument : arguments) {
    if (argument.size() == 1) continue;
    if (count != 1 && argument.size() != count) {
      throw bad_input(fmt::format("'{}' cannot combine {} channels with {}", name, count, argument.size()));
    }
    count = argument.size();
  }
  return count;
}

/// A number goes with any count of channels.
Channels each_channel(const Arguments& arguments, std::string_view name,
                      Channel (*formula)(const Channels&)) {
  Channels result;
  for (size_t c = 0, count = common_channels(arguments, name); c < count; ++c) {
    Channels operands;
    for (const Channels& argument : arguments) operands.push_back(argument[argument.size() == 1 ? 0 : c]);
    result.push_back(formula(operands));
  }
  return result;
}

Channels length(const Arguments& arguments) {
  Channels x = arguments[0];
  x.resize(4, x[0].constant(0));
  return {apply(Op::kLength, x[0], x[1], x[2], x[3])};
}

Channels normalize(const Arguments& arguments) {
  return each_channel({arguments[0], length(arguments)}, "normalize",
                      [](const Channels& x) { return apply(Op::kIf, x[1], x[0] / x[1], x[1]); });
}

Channels dot(const Arguments& arguments) {
  return {folded<Op::kAdd>(each_channel(arguments, "dot", binary<Op::kMultiply>))};
}

Channels cross(const Arguments& arguments) {
  const Channels &a = arguments[0], &b = arguments[1];
  if (a.size() != b.size() || a.size() < 2 || a.size() > 3) {
    throw bad_input(
        fmt::format("'cross' needs 3 channels in both values, or 2 in both, but they have {} and {}",
                    a.size(), b.size()));
  }
  const auto area = [&](int i, int j) { return a[i] * b[j] - a[j] * b[i]; };
  return a.size() == 2 ? Channels{area(0, 1)} : Channels{area(1, 2), area(2, 0), area(0, 1)};
}

Channels gather(const Arguments& arguments) {
  Channels result;
  for (const Channels& argument : arguments) {
    if (argument.size() > 1) {
      throw bad_input(fmt::format("argument {} has {} channels, and each must have one; take .x, .y or .z",
                                  result.size() + 1, argument.size()));
    }
    result.push_back(argument[0]);
  }
  return result;
}

struct Function {
  std::string_view name;
  size_t fewest, most;  ///< arguments
  Channel (*of_channels)(const Channels&);
  Channels (*of_values)(const Arguments&) = nullptr;
  std::optional<bool> gives_vector;  ///< by default, if an argument is one
};

constexpr size_t kAny = SIZE_MAX;

constexpr auto kFunctions = std::to_array<Function>({
    {"+", 2, 2, binary<Op::kAdd>},
    {"-", 1, 2, minus},
    {"*", 2, 2, binary<Op::kMultiply>},
    {"/", 2, 2, binary<Op::kDivide>},
    {"^", 2, 2, power},
    {"<", 2, 2, binary<Op::kLess>},
    {"<=", 2, 2, binary<Op::kLessOrEqual>},
    {">", 2, 2, swapped<Op::kLess>},
    {">=", 2, 2, swapped<Op::kLessOrEqual>},
    {"==", 2, 2, binary<Op::kEqual>},
    {"!=", 2, 2, binary<Op::kUnequal>},
    {"abs", 1, 1, unary<Op::kAbs>},
    {"min", 2, kAny, folded<Op::kMin>},
    {"max", 2, kAny, folded<Op::kMax>},
    {"clamp", 3, 3, clamped},
    {"mix", 3, 3, mix},
    {"step", 2, 2, binary<Op::kLessOrEqual>},
    {"smoothstep", 3, 3, smoothstep},
    {"floor", 1, 1, unary<Op::kFloor>},
    {"fract", 1, 1, fract},
    {"sqrt", 1, 1, unary<Op::kSqrt>},
    {"exp", 1, 1, unary<Op::kExp>},
    {"log", 1, 1, unary<Op::kLog>},
    {"sin", 1, 1, unary<Op::kSin>},
    {"cos", 1, 1, unary<Op::kCos>},
    {"atan2", 2, 2, binary<Op::kAtan2>},
    {"if", 3, 3, choose},
    {"length", 1, 1, nullptr, length},
    {"dot", 2, 2, nullptr, dot},
    {"cross", 2, 2, nullptr, cross},
    {"normalize", 1, 1, nullptr, normalize},
    {"vec", 2, 3, nullptr, gather, true},
    {"pack", 2, 4, nullptr, gather, false},
});

/// Functions of shading languages, and what to write here.
constexpr auto kEquivalents = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"pow", "a ^ b"},
    {"lerp", "mix(a, b, s)"},
    {"saturate", "clamp(x, 0, 1)"},
    {"tan", "sin(x) / cos(x)"},
    {"atan", "atan2(x, 1)"},
    {"ceil", "-floor(-x)"},
    {"round", "floor(x + 0.5)"},
    {"sign", "(x > 0) - (x < 0)"},
    {"mod", "b * fract(a / b)"},
    {"distance", "length(a - b)"},
});

std::string hint_for(const std::string& name) {
  for (const auto& [foreign, own] : kEquivalents) {
    if (name == foreign) return fmt::format("; write {}", own);
  }
  std::vector<std::string> names;
  for (const Function& function : kFunctions) {
    if (function.name[0] >= 'a') names.emplace_back(function.name);
  }
  const std::string nearest = did_you_mean(name, names);
  return nearest.empty() ? "; there are " + join(names) : nearest;
}

const Function& function_named(const std::string& name) {
  const auto found = std::ranges::find(kFunctions, name, &Function::name);
  if (found != kFunctions.end()) return *found;
  throw bad_input(fmt::format("there is no function named '{}'{}", name, hint_for(name)));
}

void check_count(const Function& function, size_t count) {
  if (count >= function.fewest && count <= function.most) return;
  const std::string more = function.most == function.fewest ? ""
                           : function.most == kAny          ? " or more"
                                                            : fmt::format(" to {}", function.most);
  throw bad_input(fmt::format("'{}' takes {}{} argument{}, but has {}", function.name, function.fewest, more,
                              function.most == 1 ? "" : "s", count));
}

}  // namespace

int emit(Code& code, const Instruction& instruction) {
  const auto [known, is_new] = code.numbers.try_emplace(instruction, int(code.instructions.size()));
  if (is_new) code.instructions.push_back(instruction);
  return known->second;
}

Value call(Code& code, const std::string& name, std::span<const Value> arguments) {
  const Function& function = function_named(name);
  check_count(function, arguments.size());
  Arguments operands;
  for (const Value& argument : arguments) {
    Channels& channels = operands.emplace_back();
    for (const int source : argument.channels) channels.push_back({&code, source});
  }
  Value value;
  for (const Channel channel : function.of_values ? function.of_values(operands)
                                                  : each_channel(operands, name, function.of_channels)) {
    value.channels.push_back(channel.source);
  }
  value.is_vector = value.channels.size() > 1 &&
                    function.gives_vector.value_or(std::ranges::any_of(arguments, &Value::is_vector));
  return value;
}

}  // namespace fieldbake::math

#include <cmath>
#include <cstring>

#include "bake/math/program.h"

#define FIELDBAKE_KERNEL "bake/math/execute.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using math::kRunCells;
using math::Op;

#include "bake/math/functions.inl"

template <class T, class Function, class... Operands>
HWY_INLINE void each(T* out, const Function& function, const Operands*... operands) {
#pragma GCC unroll 2
  for (int i = 0; i < kRunCells; i += Lanes<T>::kCount) {
    Lanes<T>(function(Lanes<T>::load(operands + i)...)).store(out + i);
  }
}

/// In double, so that whole powers of whole numbers are exact.
HWY_NOINLINE void raise(const float* base, const float* exponent, float* out) {
  std::array<double, kRunCells> x, y;
  for (int i = 0; i < kRunCells; ++i) x[i] = base[i];
  for (int i = 0; i < kRunCells; ++i) y[i] = exponent[i];
  each(
      x.data(), [](Doubles a, Doubles b) HWY_ATTR { return whole_domain::pow(a, b); }, x.data(), y.data());
  for (int i = 0; i < kRunCells; ++i) out[i] = float(x[i]);
}

/// What is left after the whole turns. They are taken off in double, so that large angles keep their digits.
HWY_NOINLINE void turns_from_radians(const float* __restrict radians, float* __restrict turns) {
  constexpr double kRounder = 0x1.8p52;
  for (int i = 0; i < kRunCells; ++i) {
    const double all = radians[i] * (0.5 * std::numbers::inv_pi);
    turns[i] = float(all - ((all + kRounder) - kRounder));
  }
}

/// With a count that it knows, the compiler turns these copies into shuffles.
template <int kChannels>
void take_channel(const float* __restrict cells, int channel, float* __restrict out) {
  for (int i = 0; i < kRunCells; ++i) out[i] = cells[i * kChannels + channel];
}

template <int kChannels>
void interleave(const std::array<const float*, 4>& channels, int cells, float* __restrict out) {
  if constexpr (kChannels == 1) return void(std::memcpy(out, channels[0], cells * sizeof(float)));
  for (int i = 0; i < cells; ++i) {
#pragma GCC unroll 4
    for (int c = 0; c < kChannels; ++c) out[i * kChannels + c] = channels[c][i];
  }
}

/// Returns where the channel lies.
const float* load(const math::InputRun& input, int channel, float* out) {
  if (input.channels == 1) return input.values;
  constexpr std::array kTakers{take_channel<2>, take_channel<3>, take_channel<4>};
  kTakers[input.channels - 2](input.values, channel, out);
  return out;
}

void perform(const math::Instruction& instruction, std::span<const math::InputRun> inputs,
             math::Registers& registers) {
  const auto operand = [&](int i) { return registers.contents[std::max(instruction.operands[i], 0)]; };
  const float *as = operand(0), *bs = operand(1), *cs = operand(2), *ds = operand(3);
  float* out = &registers.storage[size_t(instruction.result) * kRunCells];
  const float*& result = registers.contents[instruction.result] = out;
  const float constant = instruction.constant;
  // An operand that the formula leaves out is never loaded.
#define FIELDBAKE_EACH(formula)                                                            \
  each(                                                                                    \
      out,                                                                                 \
      [=]([[maybe_unused]] Floats a, [[maybe_unused]] Floats b, [[maybe_unused]] Floats c, \
          [[maybe_unused]] Floats d) HWY_ATTR { return formula; },                         \
      as, bs, cs, ds)
  switch (instruction.op) {
    case Op::kConstant: return FIELDBAKE_EACH(constant);
    case Op::kLoad: result = load(inputs[instruction.input], instruction.channel, out); return;
    case Op::kNegate: return FIELDBAKE_EACH(-a);
    case Op::kAdd: return FIELDBAKE_EACH(a + b);
    case Op::kSubtract: return FIELDBAKE_EACH(a - b);
    case Op::kMultiply: return FIELDBAKE_EACH(a * b);
    case Op::kDivide: return FIELDBAKE_EACH(a / b);
    case Op::kPower: return raise(as, bs, out);
    case Op::kLess: return FIELDBAKE_EACH(zero_unless(a < b, 1));
    case Op::kLessOrEqual: return FIELDBAKE_EACH(zero_unless(a <= b, 1));
    case Op::kEqual: return FIELDBAKE_EACH(zero_unless(equal(a, b), 1));
    case Op::kUnequal: return FIELDBAKE_EACH(zero_unless(!equal(a, b), 1));
    case Op::kIf: return FIELDBAKE_EACH(select(equal(a, 0), c, b));
    case Op::kAbs: return FIELDBAKE_EACH(abs(a));
    case Op::kMin: return FIELDBAKE_EACH(whole_domain::keep_nan(a, min(a, b)));
    case Op::kMax: return FIELDBAKE_EACH(whole_domain::keep_nan(a, max(a, b)));
    case Op::kFloor: return FIELDBAKE_EACH(whole_domain::floor(a));
    case Op::kSqrt: return FIELDBAKE_EACH(sqrt(a));
    case Op::kExp: return FIELDBAKE_EACH(whole_domain::exp(a));
    case Op::kLog: return FIELDBAKE_EACH(whole_domain::log(a));
    case Op::kAtan2: return FIELDBAKE_EACH(whole_domain::atan2(a, b));
    case Op::kLength: return FIELDBAKE_EACH(whole_domain::length(a, b, c, d));
    case Op::kSin:
    case Op::kCos:
      turns_from_radians(as, out);
      as = out;
      return instruction.op == Op::kSin ? FIELDBAKE_EACH(whole_domain::sin_cos_turns(a).sin)
                                        : FIELDBAKE_EACH(whole_domain::sin_cos_turns(a).cos);
  }
#undef FIELDBAKE_EACH
}

int count_finite(const float* values) {
  Floats sum = 0.0F;
  for (int i = 0; i < kRunCells; i += Floats::kCount) sum = sum | (Floats::load(values + i) * 0.0F);
  if (none(!equal(sum, 0))) return kRunCells;
  return int(std::find_if_not(values, values + kRunCells, [](float x) { return std::isfinite(x); }) - values);
}

}  // namespace

int execute_run(const math::Program& program, std::span<const math::InputRun> inputs,
                math::Registers& registers, int cells, float* out) {
  // An instruction reads memory only if it is the first to use an input. So that the fetching of the next run
  // overlaps the arithmetic, each instruction asks for its share of that.
  constexpr int kLineFloats = 16;
  const int share = (kRunCells / kLineFloats - 1) / int(program.instructions.size()) + 1;
  int line = 0;
  for (const math::Instruction& instruction : program.instructions) {
    for (const int end = std::min(line + share, kRunCells / kLineFloats); line < end; ++line) {
      for (const math::InputRun& input : inputs) {
        for (int c = 0; input.next && c < input.channels; ++c) {
          __builtin_prefetch(input.next + (line * input.channels + c) * kLineFloats);
        }
      }
    }
    perform(instruction, inputs, registers);
  }
  std::array<const float*, 4> channels{};
  int finite = cells;
  for (size_t c = 0; c < program.results.size(); ++c) {
    channels[c] = registers.contents[program.results[c]];
    finite = std::min(finite, count_finite(channels[c]));
  }
  constexpr std::array kWriters{interleave<1>, interleave<2>, interleave<3>, interleave<4>};
  kWriters[program.results.size() - 1](channels, cells, out);
  return finite;
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake::math {

int execute(const Program& program, std::span<const InputRun> inputs, math::Registers& registers, int cells,
            float* out) {
  return FIELDBAKE_DISPATCH(execute_run)(program, inputs, registers, cells, out);
}

}  // namespace fieldbake::math
#endif

// The interpreter: it chooses each operation once for a run of cells, and then computes on lanes.
#include <cmath>

#include "bake/math/program.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using math::kRunCells;
using math::Op;

#include "bake/math/ops.inl"

/// Applies a function of lanes to a whole run.
template <auto kFunction, class T, class... Operands>
HWY_INLINE void each(T* out, const Operands*... operands) {
#pragma GCC unroll 4
  for (int i = 0; i < kRunCells; i += Lanes<T>::kCount) {
    kFunction(Lanes<T>::load(operands + i)...).store(out + i);
  }
}

/// In double, so that whole powers of whole numbers are exact.
HWY_NOINLINE void raise(const float* base, const float* exponent, float* out) {
  std::array<double, kRunCells> x, y;
  for (int i = 0; i < kRunCells; ++i) x[i] = base[i];
  for (int i = 0; i < kRunCells; ++i) y[i] = exponent[i];
  each<ops::pow>(x.data(), x.data(), y.data());
  for (int i = 0; i < kRunCells; ++i) out[i] = float(x[i]);
}

/// With a count that it knows, the compiler turns these copies into shuffles.
template <int kChannels>
void take_channel(const float* __restrict cells, int channel, float* __restrict out) {
  for (int i = 0; i < kRunCells; ++i) out[i] = cells[i * kChannels + channel];
}

template <int kChannels>
void interleave(const std::array<const float*, 4>& channels, int cells, float* __restrict out) {
  if (kChannels == 1 && cells == kRunCells) return each<ops::copy>(out, channels[0]);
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

HWY_INLINE void perform(const math::Instruction& instruction, std::span<const math::InputRun> inputs,
                        math::Registers& registers) {
  const auto in = [&](int i) { return registers.contents[instruction.operands[i]]; };
  float* out = &registers.storage[size_t(instruction.result) * kRunCells];
  const float*& result = registers.contents[instruction.result] = out;
  switch (instruction.op) {
    case Op::kConstant: return;
    case Op::kLoad: result = load(inputs[instruction.input], instruction.channel, out); return;
    case Op::kNegate: return each<ops::negate>(out, in(0));
    case Op::kAdd: return each<ops::add>(out, in(0), in(1));
    case Op::kSubtract: return each<ops::subtract>(out, in(0), in(1));
    case Op::kMultiply: return each<ops::multiply>(out, in(0), in(1));
    case Op::kDivide: return each<ops::divide>(out, in(0), in(1));
    case Op::kPower: return raise(in(0), in(1), out);
    case Op::kLess: return each<ops::less>(out, in(0), in(1));
    case Op::kLessOrEqual: return each<ops::less_or_equal>(out, in(0), in(1));
    case Op::kEqual: return each<ops::same>(out, in(0), in(1));
    case Op::kUnequal: return each<ops::different>(out, in(0), in(1));
    case Op::kIf: return each<ops::choose>(out, in(0), in(1), in(2));
    case Op::kAbs: return each<ops::magnitude>(out, in(0));
    case Op::kMin: return each<ops::minimum>(out, in(0), in(1));
    case Op::kMax: return each<ops::maximum>(out, in(0), in(1));
    case Op::kFloor: return each<ops::floor<float>>(out, in(0));
    case Op::kSqrt: return each<ops::root>(out, in(0));
    case Op::kExp: return each<ops::exp>(out, in(0));
    case Op::kLog: return each<ops::log>(out, in(0));
    case Op::kSin: return each<ops::sin>(out, in(0));
    case Op::kCos: return each<ops::cos>(out, in(0));
    case Op::kAtan2: return each<ops::atan2>(out, in(0), in(1));
    case Op::kLength: return each<ops::length>(out, in(0), in(1), in(2), in(3));
  }
}

/// How many values come before the first that is not finite. Times 0, such a value is NaN.
int count_finite(const float* values) {
  Floats sum = 0.0F;
  for (int i = 0; i < kRunCells; i += Floats::kCount) sum = sum | (Floats::load(values + i) * 0.0F);
  if (none(!equal(sum, 0))) return kRunCells;
  return int(std::find_if_not(values, values + kRunCells, [](float x) { return std::isfinite(x); }) - values);
}

}  // namespace

int execute_run(const math::Program& program, std::span<const math::InputRun> inputs,
                math::Registers& registers, int cells, float* out) {
  for (const math::Instruction& instruction : program.instructions) perform(instruction, inputs, registers);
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

int execute(const Program& program, std::span<const InputRun> inputs, Registers& registers, int cells,
            float* out) {
  return FIELDBAKE_DISPATCH(execute_run)(program, inputs, registers, cells, out);
}

}  // namespace fieldbake::math
#endif

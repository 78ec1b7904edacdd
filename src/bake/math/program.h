// An expression as instructions on single channels, each of which acts on a run of cells at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.h"

namespace fieldbake::math {

/// Enough to hide the cost of choosing an operation, and few enough for the CPU to fetch all inputs at once.
inline constexpr int kRunCells = 128;

// clang-format off
enum class Op {
  kConstant, kLoad,
  kNegate, kAdd, kSubtract, kMultiply, kDivide, kPower,
  kLess, kLessOrEqual, kEqual, kUnequal, kIf,
  kAbs, kMin, kMax, kFloor, kSqrt, kExp, kLog, kSin, kCos, kAtan2, kLength
};
// clang-format on

struct Instruction {
  static constexpr int kNone = -1;

  Op op;
  std::array<int, 4> operands{kNone, kNone, kNone, kNone};  ///< registers, none of which is `result`
  int result = 0;
  float constant = 0;
  int input = 0, channel = 0;  ///< of a load

  auto operator<=>(const Instruction&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// The inputs that come before the refs: the cells' centres along each of the grid's axes.
inline constexpr int kAxisInputs = 3;

struct Program {
  /// What the first registers hold throughout, so that no instruction is a kConstant.
  std::vector<float> constants;
  std::vector<Instruction> instructions;
  std::vector<int> results;  ///< a register for each channel
  int registers = 0;
  bool is_vector = false;
  bool reads_time = false, reads_position = false;
};

/// The values of kRunCells cells, with their channels interleaved.
struct InputRun {
  const float* values;
  int channels;
};

/// One thread's registers.
struct Registers {
  Buffer<float> storage;
  std::vector<const float*> contents;  ///< in `storage`, or in an input that is read where it lies

  explicit Registers(const Program& program)
      : storage(size_t(program.registers) * kRunCells, 0), contents(program.registers, storage.data()) {
    for (size_t i = 0; i < program.constants.size(); ++i) {
      std::fill_n(&storage[i * kRunCells], kRunCells, program.constants[i]);
      contents[i] = &storage[i * kRunCells];
    }
  }
};

/// Writes the first `cells` results to `out`, and returns how many cells come before the first that is not
/// finite.
int execute(const Program& program, std::span<const InputRun> inputs, Registers& registers, int cells,
            float* out);

}  // namespace fieldbake::math

// Which of the compiled instruction sets the kernels run on.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace fieldbake {

enum class InstructionSet { kScalar, kNeon, kSse4, kAvx2, kAvx512 };
constexpr auto words(InstructionSet) { return std::array{"scalar", "neon", "sse4", "avx2", "avx512"}; }

/// The most floats that a vector holds on any of them. Pad arrays to a multiple of this.
inline constexpr int kMostLanes = 16;

/// `count`, raised to whole vectors.
constexpr size_t padded(size_t count) { return (count + kMostLanes - 1) / kMostLanes * kMostLanes; }

/// Those that this CPU runs, the fastest last.
const std::vector<InstructionSet>& supported_instruction_sets();

/// The fastest supported one, unless another was chosen.
InstructionSet active_instruction_set();

/// `set` must be supported, and no kernel may be running.
void use_instruction_set(InstructionSet set);

}  // namespace fieldbake

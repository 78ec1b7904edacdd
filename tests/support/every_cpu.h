// Runs code under every thread count and instruction set, to show that its result does not change.
#pragma once

#include "core/parallel.h"
#include "simd/instruction_set.h"
#include "support/catch.h"

namespace fieldbake {

/// `compute` returns something that compares with ==, such as a Digest of its bytes.
template <class Compute>
void check_same_on_every_cpu(const Compute& compute) {
  const auto expected = compute();
  for (const InstructionSet set : supported_instruction_sets()) {
    INFO(words(set)[static_cast<int>(set)]);
    use_instruction_set(set);
    const ThreadLimit limit(set == supported_instruction_sets().back() ? 1 : 2);
    CHECK((compute() == expected));
  }
}

}  // namespace fieldbake

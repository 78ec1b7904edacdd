// IEEE 754 half-precision numbers.
#pragma once

#include <cstdint>
#include <span>

namespace fieldbake {

inline constexpr float kLargestHalf = 65504;

/// Rounds to nearest, ties to even. A finite value stays finite: past the largest half it becomes that.
void halves_from_floats(std::span<const float> floats, uint16_t* halves);

float float_from_half(uint16_t half);

}  // namespace fieldbake

// IEEE 754 half-precision numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace fieldbake {

inline constexpr float kLargestHalf = 65504;

/// A finite value stays finite: past the largest half it becomes that.
inline float within_halves(float value) {
  return std::isinf(value) ? value : std::clamp(value, -kLargestHalf, kLargestHalf);
}

/// Rounds what is `within_halves` to nearest, ties to even.
void halves_from_floats(std::span<const float> floats, uint16_t* halves);

void floats_from_halves(std::span<const uint16_t> halves, float* floats);
float float_from_half(uint16_t half);

}  // namespace fieldbake

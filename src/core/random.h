// Random numbers that depend only on where they are used, never on what was drawn before.
#pragma once

#include <cstdint>

namespace fieldbake {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014), after a step of its counter.
constexpr uint64_t scramble(uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// From 0 up to 1.
constexpr double unit_from_bits(uint64_t bits) { return double(bits >> 11) * 0x1p-53; }

}  // namespace fieldbake

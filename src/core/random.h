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

/// A point of the unit square.
struct Sample2 {
  double u = 0.5, v = 0.5;
};

/// One sample of one pixel. In each dimension, a pixel's samples are Sobol's first two dimensions, shuffled
/// and Owen-scrambled by hashing (Burley, "Practical Hash-based Owen Scrambling", 2020).
class Sampler {
 public:
  Sampler() = default;
  /// The pixel has `count` samples.
  Sampler(uint64_t pixel_seed, uint32_t sample, uint32_t count)
      : seed_(pixel_seed),
        sample_(sample),
        reversed_sample_(reverse(sample)),
        stratum_(sample * (UINT32_MAX / count)) {}

  Sample2 square(uint32_t dimension) const {
    const uint64_t seed = scramble(seed_ + dimension);
    const uint32_t index = reverse(permute(reversed_sample_, uint32_t(seed)));
    // Sobol's second dimension is Pascal's triangle modulo 2, which takes five folds to multiply by.
    uint32_t second = index;
    second ^= second >> 1 & 0x55555555;
    second ^= second >> 2 & 0x33333333;
    second ^= second >> 4 & 0x0F0F0F0F;
    second ^= second >> 8 & 0x00FF00FF;
    second ^= second >> 16;
    return {to_unit(permute(index, uint32_t(seed >> 32))), to_unit(permute(second, uint32_t(seed >> 16)))};
  }

  /// Cheaper: evenly spaced in u for any count of samples, by the golden ratio in v, and shifted at random.
  /// Dimensions drawn this way are alike, so they suit only terms that add up and do not multiply.
  Sample2 lattice(uint32_t dimension) const {
    const uint64_t shift = scramble(seed_ + dimension);
    return {(stratum_ + uint32_t(shift) + 0.5) * 0x1p-32,
            (sample_ * 0x9E3779B9U + uint32_t(shift >> 32) + 0.5) * 0x1p-32};
  }

 private:
  static uint32_t reverse(uint32_t x) {
    x = __builtin_bswap32(x);
    x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  }

  /// Each bit is flipped by a hash of those below it; the constants are Nathan Vegdahl's.
  static uint32_t permute(uint32_t x, uint32_t seed) {
    x ^= x * 0x3D20ADEA;
    x += seed;
    x *= seed >> 16 | 1;
    x ^= x * 0x05526C56;
    return x ^ x * 0x53A22864;
  }

  static double to_unit(uint32_t reversed) { return (reverse(reversed) + 0.5) * 0x1p-32; }

  uint64_t seed_ = 0;
  uint32_t sample_ = 0, reversed_sample_ = 0;
  uint32_t stratum_ = 0;  ///< where its share of 2^32 starts
};

}  // namespace fieldbake

// Compares two pictures or grids of one shape, sample by sample.
#pragma once

#include <span>

#include "formats/image/exr_reader.h"
#include "formats/options.h"

namespace fieldbake {

struct Tolerance {
  double abs = 0, rel = 0;
  /// If not 0, both files hold whole multiples of 1 / levels, and errors are found without rounding.
  double levels = 0;
  /// With levels: the values that 0 and 1 stand for in each file, which are what is compared.
  Interval golden_range, actual_range;

  bool shares_range() const {
    return golden_range.low == actual_range.low && golden_range.high == actual_range.high;
  }
  bool has_ranges() const { return !shares_range() || golden_range.low != 0 || golden_range.high != 1; }
};

/// What a sample stands for, which is a whole multiple of 1 / levels but for the rounding of its float.
inline double value_in_range(double sample, Interval range, double levels) {
  return mix(range.low, range.high, std::floor(sample * levels + 0.5) / levels);
}

struct ChannelPair {
  const Channel *golden, *actual;
  bool is_judged;  ///< if not, only a NaN or an infinity fails
};

/// A NaN, and an infinity that the other file does not share, is an infinite error.
struct Tally {
  double largest = 0, squares = 0;  ///< of the errors
  uint64_t samples = 0, pixels = 0, failing = 0;
  size_t part = 0, channel = 0, pixel = 0;  ///< where the largest error first occurs

  void add(const Tally& later);
};

/// `heat` is empty, or gets each pixel's largest error: positive if the pixel fails, negative if not.
Tally compare_samples(std::span<const ChannelPair> channels, const Tolerance& tolerance,
                      std::span<float> heat);

}  // namespace fieldbake

// Compares two pictures or grids of one shape, sample by sample.
#pragma once

#include <span>

#include "formats/image/exr_reader.h"

namespace fieldbake {

struct Tolerance {
  double abs = 0, rel = 0;
  /// If not 0, both files hold whole multiples of 1 / levels, and errors are found without rounding.
  double levels = 0;
};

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

// The curl noise that stirs smoke. It passes through two unrelated patterns a second, at even strength.
#pragma once

#include "bake/smoke/setup.h"

namespace fieldbake::fluid {

/// The noise at one time: a weighted sum of two patterns, each with an RMS of 1 at the cells' centres.
struct Stirring {
  std::array<const Velocity*, 2> patterns{};
  std::array<double, 2> weights{};
};

class Turbulence {
 public:
  explicit Turbulence(const Setup& setup) : setup_(setup) {}

  /// `elapsed` is in seconds since the simulation began. The result holds until the next call.
  Stirring at(double elapsed, double eddy_size, int64_t seed, const BakeContext& context);

 private:
  struct Pattern {
    Digest key;
    Velocity centres;
  };

  const Setup& setup_;
  std::array<Pattern, 2> patterns_;  ///< the even one and the odd one
};

}  // namespace fieldbake::fluid

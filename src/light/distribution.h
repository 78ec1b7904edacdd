// Picks one of many bins in proportion to its weight, in constant time, and keeps stratified samples so.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fieldbake {

class Distribution {
 public:
  struct Pick {
    int32_t bin;
    float within;  ///< from 0 to 1, and as evenly spread as the sample was
  };

  Distribution() = default;
  /// If the weights are all 0, the bins are equally likely.
  explicit Distribution(std::span<const double> weights);

  double total_weight() const { return total_weight_; }
  float probability(int32_t bin) const { return sums_[bin + 1] - sums_[bin]; }

  /// `u` is from 0 up to 1.
  Pick sample(float u) const {
    int32_t bin = guide_[size_t(u * float(guide_.size() - 1))];
    while (sums_[bin + 1] <= u) ++bin;
    return {bin, (u - sums_[bin]) / probability(bin)};
  }

 private:
  std::vector<float> sums_;     ///< before each bin, from 0 to 1
  std::vector<int32_t> guide_;  ///< for even steps of u, a bin that is not past it (Chen and Asau, 1974)
  double total_weight_ = 0;
};

}  // namespace fieldbake

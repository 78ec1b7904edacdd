#include "light/distribution.h"

#include <bit>
#include <numeric>

namespace fieldbake {

Distribution::Distribution(std::span<const double> weights)
    : sums_(weights.size() + 1),
      // A power of two, so that scaling a sample by it is exact.
      guide_(std::bit_ceil(weights.size()) + 1),
      total_weight_(std::accumulate(weights.begin(), weights.end(), 0.0)) {
  double sum = 0;
  for (size_t bin = 0; bin < weights.size(); ++bin) {
    sum += total_weight_ > 0 ? weights[bin] / total_weight_ : 1.0 / double(weights.size());
    sums_[bin + 1] = float(sum);
  }
  sums_.back() = 1;
  int32_t bin = 0;
  for (size_t step = 0; step + 1 < guide_.size(); ++step) {
    while (sums_[bin + 1] <= float(step) / float(guide_.size() - 1)) ++bin;
    guide_[step] = bin;
  }
}

}  // namespace fieldbake

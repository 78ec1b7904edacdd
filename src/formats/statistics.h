// Figures that tell whether a grid holds what it should.
#pragma once

#include <optional>

#include "core/grid.h"
#include "formats/options.h"

namespace fieldbake {

struct GridStatistics {
  std::vector<std::optional<Interval>> ranges;  ///< of each channel's finite values
  size_t non_finite = 0;
  /// For vectors, over those that are finite.
  std::optional<double> rms_speed;
  /// For vectors: the RMS of the divergence by central differences at inner cells, over the RMS of its terms.
  /// About 1e-7 where only rounding is left, and above 1 for unrelated components.
  std::optional<double> divergence;
};

/// If `is_vectors`, the first channels, up to three, are a vector's components.
GridStatistics statistics_of(const Grid& grid, bool is_vectors);

}  // namespace fieldbake

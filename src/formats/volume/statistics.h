// Figures that tell whether a grid holds what it should.
#pragma once

#include <optional>
#include <span>

#include "core/grid.h"
#include "formats/options.h"

namespace fieldbake {

/// The extent of no values: merging it with another changes nothing.
inline constexpr Interval kNoExtent{kInfinity, -kInfinity};

constexpr Interval merge(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// From the lowest finite value to the highest.
Interval finite_extent(std::span<const float> values);

struct GridStatistics {
  std::vector<std::optional<Interval>> ranges;  ///< of each channel's finite values
  size_t non_finite = 0;
  /// For vectors, over those that are finite.
  std::optional<double> rms_speed;
  /// For vectors: the RMS of the divergence by central differences at inner cells, over the RMS of its terms.
  /// About 1e-7 where only rounding is left, and the root of their number for unrelated terms.
  std::optional<double> divergence;
};

/// If `is_vectors`, the first channels, up to three, are a vector's components.
GridStatistics statistics_of(const Grid& grid, bool is_vectors);

}  // namespace fieldbake

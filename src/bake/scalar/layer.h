// One field on the grid: its values, the links between its cells, and which cells are pinned.
//
// A free cell's mean is u - outflow(u), where outflow(u) is the sum over its links of weight x (u - u of the
// neighbour). So a steady state solves A u = outflow(u) + decay x u = 0, and A is symmetric.
#pragma once

#include <span>

#include "bake/scalar/lattice.h"
#include "bake/scalar/settings.h"

namespace fieldbake::scalar {

/// Bits of a cell's word, above the one for each neighbour that it is linked to.
inline constexpr uint32_t kOpen = 1U << 26;  ///< in the grid, and no wall
inline constexpr uint32_t kFree = 1U << 27;  ///< open, and not pinned

/// An emitter as one layer sees it at one time.
struct Emission {
  std::span<const int> cells;
  double value;
};

struct Layer {
  Lattice lattice;
  Buffer<uint32_t> links;
  Buffer<float> resistance;   ///< 1 / conductivity, and 0 outside the grid; empty if it is 1 everywhere
  std::vector<Ghost> ghosts;  ///< empty unless the border wraps
  double decay = 0;           ///< the mean is divided by 1 + decay
  Interval clamp;
  Buffer<double> values;
  std::vector<int> pinned;

  /// All zeros, with nothing pinned. `walls` has the cells of each of the bake's walls.
  Layer(const Entry<LayerSettings>& settings, const ScalarSettings& bake, const std::vector<CellSet>& walls,
        const GridLayout& layout, const BakeContext& context);

  /// Frees the cells that were pinned, which keep their values, and pins those of `emissions`.
  void pin(const std::vector<Emission>& emissions);
  /// From the least to the greatest of 0 and the pinned values.
  Interval pinned_range() const;
};

}  // namespace fieldbake::scalar

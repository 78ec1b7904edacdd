// The distances from a wind's cells to a mesh, kept from frame to frame: finding them is most of the work.
#pragma once

#include <atomic>
#include <map>

#include "core/callables.h"
#include "core/grid.h"
#include "core/hash.h"
#include "geometry/solid.h"

namespace fieldbake {

/// Fills as it is asked, from any thread.
class DistanceMemo {
 public:
  /// For the cells in a box.
  DistanceMemo(const GridLayout& layout, const Box& box);
  static double bytes_for(const GridLayout& layout, const Box& box);

  /// What `find` gives for `p`. Only the answers for the cells' centres are kept.
  Nearest at(Vec3 p, FunctionRef<Nearest()> find);

 private:
  enum class Entry : uint8_t { kEmpty, kClaimed, kReady };

  Vec3 corner_, cell_;
  Box cells_;  ///< from the first cell to past the last
  std::vector<std::atomic<Entry>> entries_;
  Buffer<std::array<double, 4>> answers_;  ///< unset until they are ready, so that far cells take no memory
};

/// By a key of the mesh, its place and the grid.
using DistanceMemos = std::map<Digest, std::shared_ptr<DistanceMemo>>;

}  // namespace fieldbake

// Makes each level of the multigrid solver from the one below. A coarse node is a piece of a 2 x 2 (x 2)
// block that hangs together by strong links, so no node ever reaches across a wall.
#pragma once

#include "solve/graph.h"

namespace fieldbake::solve {

struct CoarseLevel {
  Graph graph;  ///< the Galerkin product: links and sinks are sums of those below
  /// For each entry of a vector below, its node here; `graph.nodes` if it has none.
  Buffer<int32_t> parents;
  /// Node n's entries below are children[first_child[n]] up to children[first_child[n + 1]].
  Buffer<int32_t> first_child, children;
  /// The nodes are in the order of their blocks, and block b's begin at first_node[b].
  Cell blocks;
  Buffer<int32_t> first_node;
};

/// Always has fewer nodes. The first level comes from `coarsen_grid`, in aggregation.h.
CoarseLevel coarsen(const CoarseLevel& level);

}  // namespace fieldbake::solve

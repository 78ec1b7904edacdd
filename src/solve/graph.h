// A coarse level of the multigrid solver: nodes joined by weighted links, stored for lanes.
#pragma once

#include <vector>

#include "solve/vectors.h"

namespace fieldbake::solve {

/// (A x) of a node is sink x its x, plus the sum over its links of weight x (its x - the neighbour's).
/// Keeping the sink apart from the diagonal keeps a nearly sealed room solvable in float.
struct Graph {
  static constexpr int kPageNodes = 4096;

  /// The links of kPageNodes nodes, in groups of kMostLanes nodes: the first link of each node of the group,
  /// then the second of each, and so on. A node with fewer than the others has links of weight 0 to itself.
  struct Page {
    std::vector<int> starts{0};  ///< of each group, then the end
    Buffer<int32_t> neighbours;
    Buffer<float> weights;
  };

  int nodes = 0;
  std::vector<Page> pages;
  /// Whole vectors, with at least one entry past the nodes. Those entries are 0, here and in every x.
  Vector sink, diagonal;

  /// Calls `visit(neighbour, weight)`.
  template <class Visit>
  void for_each_link(int node, const Visit& visit) const {
    const Page& page = pages[node / kPageNodes];
    const int group = node % kPageNodes / kMostLanes, end = page.starts[group + 1];
    for (int at = page.starts[group] + node % kMostLanes; at < end; at += kMostLanes) {
      if (page.neighbours[at] != node) visit(page.neighbours[at], page.weights[at]);
    }
  }
};

}  // namespace fieldbake::solve

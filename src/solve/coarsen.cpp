#include "solve/coarsen.h"

#include "solve/aggregation.h"

namespace fieldbake::solve {
namespace {

/// A level that keeps more than this share of the nodes is not worth its cost; its blocks are made larger.
constexpr double kMostKept = 0.7;

/// A coarse level as one to coarsen further: its sites are its blocks.
struct GraphNodes {
  const CoarseLevel& level;
  const Vector& diagonal = level.graph.diagonal;

  Cell sites() const { return level.blocks; }
  std::pair<int, int> nodes_at(Cell site, int count) const {
    const size_t block = (size_t(site[2]) * level.blocks[1] + site[1]) * level.blocks[0] + site[0];
    return {level.first_node[block], level.first_node[block + count]};
  }
  float sink(int node) const { return level.graph.sink[node]; }
  void wrap(Buffer<int32_t>&) const {}

  template <class Visit>
  void for_each_link(int node, const Visit& visit) const {
    level.graph.for_each_link(node, visit);
  }
};

}  // namespace

CoarseLevel coarsen(const CoarseLevel& level) {
  const GraphNodes fine{level};
  const int longest = *std::max_element(level.blocks.begin(), level.blocks.end());
  int span = 2;
  for (float strong = kStrongLink;;) {
    CoarseLevel coarse = group_nodes(fine, span, strong);
    if (coarse.graph.nodes <= kMostKept * level.graph.nodes || strong == 0) {
      sum_links(fine, coarse);
      return coarse;
    }
    if (span < longest) {
      span *= 2;
    } else {
      strong /= 4;
    }
  }
}

}  // namespace fieldbake::solve

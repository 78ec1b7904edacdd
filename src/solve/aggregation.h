// Coarsening, for any kind of level. A level's `Nodes` lie at the sites of a grid, and provide:
//
//   diagonal                     of A, for each node; 0 for what is no unknown
//   sites()                      how many there are along each axis
//   nodes_at(site, count)        the range of the nodes of that many sites in a row
//   sink(node)                   the part of its diagonal that no link accounts for
//   for_each_link(node, visit)   calls visit(neighbour, weight)
//   wrap(parents)                gives ghost nodes the parents of their twins
#pragma once

#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "solve/coarsen.h"

namespace fieldbake::solve {

/// Two pieces join by a link of at least this share of d1 d2 / (d1 + d2), where d is the largest diagonal in
/// a piece. That ratio bounds the error that neither level can see (Napov and Notay 2012). Between equal
/// cells it is 0.38 in 2D and 0.18 in 3D.
inline constexpr float kStrongLink = 0.08F;

/// A node that loses this share of its diagonal to its sink is solved by smoothing alone.
inline constexpr float kDominantSink = 0.8F;

inline constexpr int kNone = -1;

/// A level's sites in blocks of `span` a side.
template <class Nodes>
struct Blocks {
  const Nodes& fine;
  int span;
  Cell sites = fine.sites();
  Cell size{(sites[0] - 1) / span + 1, (sites[1] - 1) / span + 1, (sites[2] - 1) / span + 1};

  size_t count() const { return size_t(size[0]) * size[1] * size[2]; }

  /// Calls `visit(block, its nodes that need a coarse level, in rising order)`, on all cores.
  template <class Visit>
  void for_each(const Visit& visit) const {
    parallel_for(size_t(size[1]) * size[2], 1 + 4096 / size[0], [&](size_t begin, size_t end) {
      std::vector<int> members;
      for (size_t row = begin; row < end; ++row) {
        const int y = int(row % size[1]) * span, z = int(row / size[1]) * span;
        for (int i = 0; i < size[0]; ++i) {
          collect({i * span, y, z}, members);
          visit(int(row * size[0] + i), members);
        }
      }
    });
  }

  void collect(Cell corner, std::vector<int>& members) const {
    const auto extent = [&](int axis) { return std::min(span, sites[axis] - corner[axis]); };
    members.clear();
    for (int z = corner[2]; z < corner[2] + extent(2); ++z) {
      for (int y = corner[1]; y < corner[1] + extent(1); ++y) {
        for (auto [node, end] = fine.nodes_at({corner[0], y, z}, extent(0)); node < end; ++node) {
          if (fine.sink(node) < kDominantSink * fine.diagonal[node]) members.push_back(node);
        }
      }
    }
  }
};

/// Splits one block's nodes into pieces, by union and find.
class Pieces {
 public:
  /// Numbers the pieces from 0, writes each member's into `piece_of`, and returns how many there are.
  template <class Nodes>
  int split(const Nodes& fine, const std::vector<int>& members, float strong, int32_t* piece_of) {
    const int count = int(members.size());
    pieces_.resize(count);
    for (int m = 0; m < count; ++m) pieces_[m] = {m, fine.diagonal[members[m]]};
    int remaining = count;
    for (int m = 0; m < count && remaining > 1; ++m) {
      fine.for_each_link(members[m], [&](int other, float weight) {
        if (other < members[m] || other > members.back()) return;
        const auto found = std::lower_bound(members.begin() + m, members.end(), other);
        if (*found == other && join(m, int(found - members.begin()), weight / strong)) --remaining;
      });
    }
    // A root is its piece's first member, so it is numbered before the others.
    for (int m = 0, next = 0; m < count; ++m) {
      piece_of[members[m]] = root(m) == m ? next++ : piece_of[members[root(m)]];
    }
    return remaining;
  }

 private:
  struct Piece {
    int above;
    float diagonal;
  };

  int root(int m) {
    while (pieces_[m].above != m) m = pieces_[m].above = pieces_[pieces_[m].above].above;
    return m;
  }

  bool join(int a, int b, double strength) {
    a = root(a);
    b = root(b);
    const double d1 = pieces_[a].diagonal, d2 = pieces_[b].diagonal;
    if (a == b || strength * (d1 + d2) < d1 * d2) return false;
    pieces_[a] = pieces_[b] = {std::min(a, b), float(std::max(d1, d2))};
    return true;
  }

  std::vector<Piece> pieces_;
};

/// Fills in all but the graph's links, sinks and diagonal.
template <class Nodes>
CoarseLevel group_nodes(const Nodes& fine, int span, float strong) {
  const Blocks<Nodes> blocks{fine, span};
  CoarseLevel coarse{.parents = Buffer<int32_t>(fine.diagonal.size(), kNone),
                     .blocks = blocks.size,
                     .first_node = Buffer<int32_t>(blocks.count() + 1, 0)};
  Buffer<int32_t> first_member(blocks.count() + 1, 0);
  blocks.for_each([&](int block, const std::vector<int>& members) {
    thread_local Pieces pieces;
    coarse.first_node[block + 1] = pieces.split(fine, members, strong, coarse.parents.data());
    first_member[block + 1] = int(members.size());
  });
  std::partial_sum(coarse.first_node.begin(), coarse.first_node.end(), coarse.first_node.begin());
  std::partial_sum(first_member.begin(), first_member.end(), first_member.begin());

  const int nodes = coarse.graph.nodes = coarse.first_node.back();
  coarse.children.resize(first_member.back());
  coarse.first_child.resize(nodes + 1);
  coarse.first_child[nodes] = first_member.back();
  blocks.for_each([&](int block, std::vector<int>& members) {
    if (coarse.first_node[block + 1] > coarse.first_node[block] + 1) {
      std::sort(members.begin(), members.end(), [&](int a, int b) {
        return std::pair(coarse.parents[a], a) < std::pair(coarse.parents[b], b);
      });
    }
    for (int m = int(members.size()) - 1; m >= 0; --m) {
      const int parent = coarse.parents[members[m]] += coarse.first_node[block];
      coarse.children[first_member[block] + m] = members[m];
      coarse.first_child[parent] = first_member[block] + m;
    }
  });
  std::replace(coarse.parents.begin(), coarse.parents.end(), kNone, nodes);
  fine.wrap(coarse.parents);
  return coarse;
}

/// One coarse node's links while they are summed.
struct LinkSums {
  std::vector<std::pair<int, float>> links;
  std::array<uint32_t, 256> guesses{};  ///< by a hash of the neighbour, where in `links` it was last seen

  void add(int neighbour, float weight) {
    constexpr uint32_t kFibonacci = 2654435761U;  // about 2^32 over the golden ratio
    uint32_t& at = guesses[uint32_t(neighbour) * kFibonacci >> 24];
    if (at >= links.size() || links[at].first != neighbour) {
      for (at = 0; at < links.size() && links[at].first != neighbour;) ++at;
      if (at == links.size()) links.emplace_back(neighbour, 0.0F);
    }
    links[at].second += weight;
  }
};

template <class Nodes>
void sum_node(const Nodes& fine, int node, CoarseLevel& coarse, LinkSums& sums) {
  const int none = coarse.graph.nodes;
  const int32_t* parents = coarse.parents.data();
  float sink = 0;
  for (int c = coarse.first_child[node]; c < coarse.first_child[node + 1]; ++c) {
    sink += fine.sink(coarse.children[c]);
    fine.for_each_link(coarse.children[c], [&](int other, float weight) {
      if (parents[other] == none) {
        sink += weight;
      } else if (parents[other] != node) {
        sums.add(parents[other], weight);
      }
    });
  }
  coarse.graph.sink[node] = coarse.graph.diagonal[node] = sink;
  for (const auto& [neighbour, weight] : sums.links) coarse.graph.diagonal[node] += weight;
}

template <class Nodes>
void sum_links(const Nodes& fine, CoarseLevel& coarse) {
  Graph& graph = coarse.graph;
  graph.sink = graph.diagonal = Vector(padded(graph.nodes + 1), 0.0F);
  graph.pages.resize((graph.nodes + Graph::kPageNodes - 1) / Graph::kPageNodes);
  parallel_for(graph.nodes, Graph::kPageNodes, [&](size_t begin, size_t end) {
    Graph::Page page;
    std::array<LinkSums, kMostLanes> group;
    for (int first = int(begin); first < int(end); first += kMostLanes) {
      size_t most = 0;
      for (int lane = 0; lane < kMostLanes; ++lane) {
        group[lane].links.clear();
        if (first + lane < graph.nodes) sum_node(fine, first + lane, coarse, group[lane]);
        most = std::max(most, group[lane].links.size());
      }
      const int start = page.starts.back();
      page.starts.push_back(start + int(most) * kMostLanes);
      page.neighbours.resize(page.starts.back());
      page.weights.resize(page.starts.back());
      for (int lane = 0; lane < kMostLanes; ++lane) {
        group[lane].links.resize(most, {first + lane, 0.0F});
        for (size_t n = 0; n < most; ++n) {
          const size_t at = start + n * kMostLanes + lane;
          std::tie(page.neighbours[at], page.weights[at]) = group[lane].links[n];
        }
      }
    }
    // A copy has no spare capacity.
    graph.pages[begin / Graph::kPageNodes] = page;
  });
}

/// The first coarse level, from a grid with a node at each site.
template <class Nodes>
CoarseLevel coarsen_grid(const Nodes& fine) {
  CoarseLevel coarse = group_nodes(fine, 2, kStrongLink);
  sum_links(fine, coarse);
  return coarse;
}

}  // namespace fieldbake::solve

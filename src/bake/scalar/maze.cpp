#include "bake/scalar/maze.h"

#include <deque>

namespace fieldbake::scalar {
namespace {

constexpr int kLongDetour = 3;

/// How many steps to a neighbour lie between two cells when nothing is in the way.
int straight_steps(const Lattice& lattice, int from, int to) {
  const auto cell = [&](int index) {
    const int at = index - lattice.begin, k = lattice.dimensions == 3 ? at / lattice.slice : 0;
    const int in_slice = at - k * lattice.slice, j = in_slice / lattice.row;
    return Vec3{double(in_slice % lattice.row), double(j), double(k)};
  };
  return int(largest(abs(cell(to) - cell(from))));
}

}  // namespace

double share_lost_in_maze(const Layer& layer, double tolerance, double least) {
  const Interval range = layer.pinned_range();
  const double faintest = tolerance * std::max(-range.low, range.high);
  const auto is_faint = [&](size_t at) { return std::abs(layer.values[at]) <= faintest; };
  double clear = 0, faint = 0;
  for (size_t at = 0; at < layer.links.size(); ++at) {
    if ((layer.links[at] & kOpen) != 0) ++(is_faint(at) ? faint : clear);
  }
  if (layer.pinned.empty() || faint < least * (faint + clear)) return 0;

  struct Visit {
    int cell, emitter, steps;
  };
  std::deque<Visit> queue;
  std::vector<bool> is_seen(layer.links.size());
  const auto reach = [&](const Visit& visit) {
    if (is_seen[visit.cell] || (layer.links[visit.cell] & kOpen) == 0) return;
    is_seen[visit.cell] = true;
    queue.push_back(visit);
  };
  for (const int cell : layer.pinned) reach({cell, cell, 0});
  double reached = 0, lost = 0;
  for (; !queue.empty(); queue.pop_front(), ++reached) {
    const auto [cell, emitter, steps] = queue.front();
    if (is_faint(cell) && steps > kLongDetour * straight_steps(layer.lattice, emitter, cell)) ++lost;
    for (size_t n = 0; n < layer.lattice.neighbours.size(); ++n) {
      if ((layer.links[cell] >> n & 1) == 0) continue;
      reach({cell + layer.lattice.neighbours[n].step, emitter, steps + 1});
    }
  }
  return lost / reached;
}

}  // namespace fieldbake::scalar

#include "bake/scalar/diffusion.h"

#include <bit>

#include "solve/aggregation.h"

namespace fieldbake::scalar {
namespace {

/// The grid as a level to coarsen: each of its sites holds one node.
struct GridNodes {
  const Layer& layer;
  const Vector& diagonal;

  Cell sites() const { return layer.lattice.size; }
  std::pair<int, int> nodes_at(Cell site, int count) const {
    return {layer.lattice.index(site), layer.lattice.index(site) + count};
  }
  float sink(int) const { return float(layer.decay); }
  void wrap(Buffer<int32_t>& parents) const { copy_to_ghosts(layer.ghosts, parents.data()); }

  template <class Visit>
  void for_each_link(int node, const Visit& visit) const {
    const Neighbour* neighbours = layer.lattice.neighbours.data();
    const float* resistance = layer.resistance.empty() ? nullptr : layer.resistance.data();
    for (uint32_t links = layer.links[node] & (kOpen - 1); links != 0; links &= links - 1) {
      const Neighbour& neighbour = neighbours[std::countr_zero(links)];
      const int other = node + neighbour.step;
      float weight = float(neighbour.weight);
      if (resistance) weight *= 2 / (resistance[node] + resistance[resistance[other] > 0 ? other : node]);
      visit(other, weight);
    }
  }
};

}  // namespace

void Diffusion::residual(Vector& x, const Vector& b, Vector& out) const {
  kernels().residual(layer_, x, b, out);
}

void Diffusion::relax(Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                      Vector& out) const {
  kernels().relax(layer_, x, b, inverse_diagonal, damping, out);
}

Vector Diffusion::diagonal() const {
  Vector sums(layer_.lattice.array_size, 0.0F);
  kernels().diagonal(layer_, sums);
  return sums;
}

solve::CoarseLevel Diffusion::coarsen(const Vector& diagonal) const {
  return solve::coarsen_grid(GridNodes{layer_, diagonal});
}

}  // namespace fieldbake::scalar

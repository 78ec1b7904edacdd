// A layer's A, as the multigrid solver sees it.
#pragma once

#include "bake/scalar/kernels.h"
#include "solve/multigrid.h"

namespace fieldbake::scalar {

class Diffusion final : public solve::FineLevel {
 public:
  /// The layer's pins must not change while this lives.
  explicit Diffusion(const Layer& layer) : layer_(layer) {}

  void residual(Vector& x, const Vector& b, Vector& out) const override;
  void relax(Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
             Vector& out) const override;
  Vector diagonal() const override;
  solve::CoarseLevel coarsen(const Vector& diagonal) const override;

 private:
  const Layer& layer_;
};

}  // namespace fieldbake::scalar

// The pressure's matrix, and the divergence and gradient that it is the product of.
#pragma once

#include "solve/domain.h"
#include "solve/multigrid.h"

namespace fieldbake::solve {

/// The 5- or 7-point Laplacian over a domain's open faces, with the sign that makes it positive.
class Laplacian final : public FineLevel {
 public:
  explicit Laplacian(const Domain& domain);

  void residual(Vector& x, const Vector& b, Vector& out) const override;
  void relax(Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
             Vector& out) const override;
  Vector diagonal() const override;
  CoarseLevel coarsen(const Vector& diagonal) const override;

  /// out = A x
  void apply(Vector& x, Vector& out) const;
  /// out = -divergence in the fluid, and 0 elsewhere
  void inflow(const Velocity& velocity, Vector& out) const;
  /// Across the open faces.
  void subtract_gradient(Vector& pressure, Velocity& velocity) const;
  /// Fills the ghost cells from the far side, if the grid wraps.
  template <class Array>
  void wrap(Array& x) const {
    for (const auto& [ghost, twin] : ghosts_) x[ghost] = x[twin];
  }

  MacGrid grid;
  Buffer<uint16_t> flags;

 private:
  std::vector<std::pair<int, int>> ghosts_;
};

}  // namespace fieldbake::solve

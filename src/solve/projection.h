// The pressure projection, which takes the divergence out of a velocity on faces.
#pragma once

#include "core/progress.h"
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

/// Solves for the pressure by flexible conjugate gradients, with a multigrid preconditioner. No result
/// depends on what it solved before.
class Projection {
 public:
  explicit Projection(const Domain& domain);
  Projection(const Projection&) = delete;

  /// Whether it serves this domain too, whose closed faces may hold other velocities.
  bool suits(const Domain& domain) const { return domain.flags == laplacian_.flags; }

  /// Constrains the velocity, and leaves `tolerance` of its divergence. `pressure` is the first guess, and is
  /// replaced. Returns the iterations. A sealed body of fluid keeps its mean divergence, which nothing can
  /// mend.
  int project(const Domain& domain, Velocity& velocity, Vector& pressure, double tolerance,
              Progress progress = {});
  /// The same from no guess, until only float's rounding is left.
  int project_fully(const Domain& domain, Velocity& velocity, Progress progress = {});

  /// The largest size of the divergence in any cell.
  float largest_divergence(const Velocity& velocity);

 private:
  int solve(Vector& pressure, double tolerance, Progress progress);

  Laplacian laplacian_;
  Multigrid multigrid_;
  Vector residual_, correction_, direction_, product_;
};

}  // namespace fieldbake::solve

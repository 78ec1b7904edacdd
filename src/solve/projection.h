// The pressure projection, which takes the divergence out of a velocity on faces.
#pragma once

#include "core/progress.h"
#include "solve/laplacian.h"

namespace fieldbake::solve {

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

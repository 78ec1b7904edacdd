// The steady state of one layer, by flexible conjugate gradients in double with a multigrid preconditioner.
#pragma once

#include "bake/scalar/layer.h"

namespace fieldbake::scalar {

struct Convergence {
  int iterations = 0;
  /// |A u| over what it is with all free cells at 0, computed afresh from the final values.
  double residual = 0;
};

/// Replaces the values of the free cells. Stops short of `tolerance` only if it runs out of iterations or
/// rounding lets it get no nearer.
Convergence solve_steady(Layer& layer, double tolerance, int max_iterations, Progress progress);

}  // namespace fieldbake::scalar

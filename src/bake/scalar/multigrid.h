// An approximate inverse of a layer's A, in float: aggregation multigrid with a K-cycle (Notay and
// Vassilevski 2008) and Jacobi smoothing, which does not depend on the order of the cells.
#pragma once

#include "bake/scalar/coarsen.h"

namespace fieldbake::scalar {

class Multigrid {
 public:
  /// The layer's pins must not change while this lives.
  explicit Multigrid(const Layer& layer);

  /// Sets x to nearly the solution of A x = b. Where nothing links a region to b, x is exactly 0.
  void precondition(const Vector& b, Vector& x);
  /// Makes the cycles that follow dearer and better, up to a limit.
  void smooth_more() { sweeps_ = std::min(sweeps_ + 1, kMostSweeps); }

 private:
  static constexpr int kMostSweeps = 4;

  struct Level : CoarseLevel {
    int steps = 1;  ///< the most of conjugate gradients, each with one cycle, in a visit
    Vector inverse_diagonal, b, x, product, second, scratch;
  };

  template <class Operator>
  void cycle(const Operator& a, const Smoothing<Operator>& smoothing, const Vector& inverse_diagonal,
             size_t coarser, const Vector& b, Vector& x, Vector& scratch);
  /// From the level's b, which it overwrites, to its x.
  void solve_level(size_t number);
  void factor_coarsest();
  void solve_coarsest();

  const Layer& layer_;
  const Kernels& kernels_ = kernels();
  int sweeps_ = 1;  ///< before and after each coarse correction
  Vector inverse_diagonal_, scratch_;
  std::vector<Level> levels_;
  /// The coarsest A as L D L^T: -L below the diagonal, and the inverse of D on it.
  std::vector<double> factors_;
};

}  // namespace fieldbake::scalar

// An approximate inverse of a diffusion or pressure matrix A, in float: aggregation multigrid with a K-cycle
// (Notay and Vassilevski 2008) and Jacobi smoothing, which does not depend on the order of the cells.
#pragma once

#include "solve/coarsen.h"
#include "solve/kernels.h"

namespace fieldbake::solve {

/// What the cycle asks of A. A grid's vectors hold 0 wherever there is no unknown. Their ghost cells are
/// scratch space, which is why these may write to an `x` that they only read.
class Smoother {
 public:
  /// out = b - A x
  virtual void residual(Vector& x, const Vector& b, Vector& out) const = 0;
  /// out = x + damping x (b - A x) / diagonal
  virtual void relax(Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                     Vector& out) const = 0;

 protected:
  ~Smoother() = default;
};

/// A on the grid itself. It is symmetric, and a sum of links between cells and of sinks.
class FineLevel : public Smoother {
 public:
  virtual Vector diagonal() const = 0;
  /// By `coarsen_grid`, in aggregation.h.
  virtual CoarseLevel coarsen(const Vector& diagonal) const = 0;

 protected:
  ~FineLevel() = default;
};

/// Open rooms need only the lightest smoothing. An iteration that leaves more than this share of the residual
/// has met something harder, such as a maze.
inline constexpr double kSlowProgress = 0.35;

class Multigrid {
 public:
  /// `a` must outlive this, unchanged.
  explicit Multigrid(const FineLevel& a);

  /// Sets x to nearly the solution of A x = b. Where nothing links a region to b, x is exactly 0.
  void precondition(const Vector& b, Vector& x);
  /// Makes the cycles that follow dearer and better, up to a limit.
  void smooth_more() { sweeps_ = std::min(sweeps_ + 1, kMostSweeps); }
  void smooth_lightly() { sweeps_ = 1; }

 private:
  static constexpr int kMostSweeps = 4;

  struct Level : CoarseLevel {
    int steps = 1;  ///< the most of conjugate gradients, each with one cycle, in a visit
    Vector inverse_diagonal, b, x, product, second, scratch;
  };

  void cycle(const Smoother& a, const Vector& inverse_diagonal, size_t coarser, const Vector& b, Vector& x,
             Vector& scratch);
  /// From the level's b, which it overwrites, to its x.
  void solve_level(size_t number);
  void factor_coarsest();
  void solve_coarsest();

  const FineLevel& fine_;
  const Kernels& kernels_ = kernels();
  int sweeps_ = 1;  ///< before and after each coarse correction
  Vector inverse_diagonal_, scratch_;
  std::vector<Level> levels_;
  /// The coarsest A as L D L^T: -L below the diagonal, and the inverse of D on it.
  std::vector<double> factors_;
};

}  // namespace fieldbake::solve

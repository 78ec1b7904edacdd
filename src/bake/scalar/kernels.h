// The loops in which scalar fields spend their time, on lanes. All but `tick` use every core.
// Vectors on the grid are arrays of its lattice that hold 0 wherever a cell is not free. Their ghost cells
// are scratch space, which is why a kernel may write to an `x` that it only reads.
#pragma once

#include "bake/scalar/graph.h"
#include "bake/scalar/layer.h"

namespace fieldbake::scalar {

using Vector = Buffer<float>;
using WideVector = Buffer<double>;

/// A tick does not move a value by less than this share of it, or its last bits could flicker for ever.
inline constexpr double kRounding = 0x1p-50;

/// What the multigrid cycle asks of A, on the grid and on coarse levels alike.
template <class Operator>
struct Smoothing {
  /// out = b - A x
  void (*residual)(const Operator& a, Vector& x, const Vector& b, Vector& out);
  /// out = x + damping x (b - A x) / diagonal
  void (*relax)(const Operator& a, Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                Vector& out);
};

struct Kernels {
  /// One tick for the cells from `begin` to `end`, which are whole vectors; returns the largest change.
  double (*tick)(const Layer& layer, double epsilon, int begin, int end, double* next);

  Smoothing<Layer> on_grid;
  Smoothing<Graph> on_graph;
  void (*diagonal)(const Layer& a, Vector& out);
  /// out = damping x b / diagonal, which is `relax` from 0
  void (*relax_from_zero)(const Vector& b, const Vector& inverse_diagonal, float damping, Vector& out);
  /// x += coarse[parents]
  void (*prolong)(const Vector& coarse, const Buffer<int32_t>& parents, Vector& x);
  /// out = A x
  void (*apply)(const Graph& a, const Vector& x, Vector& out);
  /// out = s x + t y
  void (*combine)(float s, const Vector& x, float t, const Vector& y, Vector& out);
  double (*dot)(const Vector& x, const Vector& y);

  /// r = -A values; returns r . r
  double (*wide_residual)(Layer& a, WideVector& r);
  /// q = A p
  void (*wide_apply)(const Layer& a, Vector& p, WideVector& q);
  /// x += s p and r -= s q; returns r . r
  double (*wide_step)(double s, const Vector& p, const WideVector& q, WideVector& x, WideVector& r);
  double (*wide_dot)(const Vector& x, const WideVector& y);
  /// out = s x
  void (*narrow)(double s, const WideVector& x, Vector& out);
};

/// Those for the instruction set in use.
const Kernels& kernels();

}  // namespace fieldbake::scalar

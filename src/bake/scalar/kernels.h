// The loops in which scalar fields spend their time, on lanes. All but `tick` use every core.
// Vectors on the grid are arrays of its lattice that hold 0 wherever a cell is not free. Their ghost cells
// are scratch space, which is why a kernel may write to an `x` that it only reads.
#pragma once

#include "bake/scalar/layer.h"

namespace fieldbake::scalar {

using solve::Vector;
using WideVector = Buffer<double>;

/// A tick does not move a value by less than this share of it, or its last bits could flicker for ever.
inline constexpr double kRounding = 0x1p-50;

struct Kernels {
  /// One tick for the cells from `begin` to `end`, which are whole vectors; returns the largest change.
  double (*tick)(const Layer& layer, double epsilon, int begin, int end, double* next);

  /// As those of solve::Smoother.
  void (*residual)(const Layer& a, Vector& x, const Vector& b, Vector& out);
  void (*relax)(const Layer& a, Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                Vector& out);
  void (*diagonal)(const Layer& a, Vector& out);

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

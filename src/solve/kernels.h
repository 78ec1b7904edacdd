// The loops of the multigrid solver that do not depend on its grid, on lanes and all cores.
#pragma once

#include "solve/graph.h"

namespace fieldbake::solve {

struct Kernels {
  /// As those of Smoother.
  void (*residual)(const Graph& a, Vector& x, const Vector& b, Vector& out);
  void (*relax)(const Graph& a, Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                Vector& out);
  /// out = A x
  void (*apply)(const Graph& a, Vector& x, Vector& out);
  /// out = damping x b / diagonal, which is `relax` from 0
  void (*relax_from_zero)(const Vector& b, const Vector& inverse_diagonal, float damping, Vector& out);
  /// x += coarse[parents]
  void (*prolong)(const Vector& coarse, const Buffer<int32_t>& parents, Vector& x);
  /// out = s x + t y
  void (*combine)(float s, const Vector& x, float t, const Vector& y, Vector& out);
  double (*dot)(const Vector& x, const Vector& y);
};

/// Those for the instruction set in use.
const Kernels& kernels();

}  // namespace fieldbake::solve

// The loops of the pressure projection, on lanes and all cores.
#pragma once

#include "solve/projection.h"

namespace fieldbake::solve {

struct PressureKernels {
  /// The first three are Laplacian's own.
  void (*residual)(const Laplacian& a, Vector& x, const Vector& b, Vector& out);
  void (*relax)(const Laplacian& a, Vector& x, const Vector& b, const Vector& inverse_diagonal, float damping,
                Vector& out);
  void (*apply)(const Laplacian& a, Vector& x, Vector& out);
  /// out = -divergence in the fluid, and 0 elsewhere
  void (*inflow)(const Laplacian& a, const Velocity& velocity, Vector& out);
  /// Across the open faces.
  void (*subtract_gradient)(const Laplacian& a, const Vector& pressure, Velocity& velocity);
};

/// Those for the instruction set in use.
const PressureKernels& pressure_kernels();

}  // namespace fieldbake::solve

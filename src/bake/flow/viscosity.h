// Explicit diffusion of a velocity on faces, which slips along walls. It is Runge-Kutta-Legendre super time
// stepping, whose stages are as many as the square root of the steps that Euler's method would need.
#pragma once

#include "bake/fluid/grids.h"

namespace fieldbake::fluid {

class Viscosity {
 public:
  /// `viscosity` is at the centres: positive in the fluid, and else 0.
  Viscosity(const Domain& domain, Vector viscosity, float step);

  /// One step, in as many stages as keep it stable. Only the faces between two cells of fluid change.
  void diffuse(Velocity& velocity);

 private:
  MacGrid grid_;
  int stages_ = 1;
  Vector at_centres_;  ///< viscosity x the length of one of Euler's steps
  Velocity at_faces_;  ///< the same; 0 for a face that does not change
  Vector scratch_;
};

}  // namespace fieldbake::fluid

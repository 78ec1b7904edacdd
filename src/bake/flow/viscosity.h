// Explicit diffusion of a velocity on faces, which slips along walls.
#pragma once

#include "bake/fluid/grids.h"

namespace fieldbake::fluid {

class Viscosity {
 public:
  /// `viscosity` is at the centres: positive in the fluid, and else 0.
  Viscosity(const Domain& domain, Vector viscosity, float step);

  /// One step, in as many substeps as keep it stable. Only the faces between two cells of fluid change.
  void diffuse(Velocity& velocity);

 private:
  MacGrid grid_;
  int substeps_;
  Vector at_centres_;  ///< viscosity x substep
  Velocity at_faces_;  ///< the same; 0 for a face that does not change
  Vector scratch_;
};

}  // namespace fieldbake::fluid

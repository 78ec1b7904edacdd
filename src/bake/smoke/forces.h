// What pushes smoke: buoyancy, curl noise, and vorticity confinement (Fedkiw, Stam and Jensen 2001).
#pragma once

#include "bake/smoke/turbulence.h"

namespace fieldbake::fluid {

/// The forces of one step, each as the change of velocity that it makes.
struct Impulses {
  Vec3 lift;        ///< at a temperature of 1
  Vec3 turbulence;  ///< likewise, along each axis, for noise of 1
  Stirring stirring;
  double confinement = 0;  ///< for a vorticity of 1
};

class Forces {
 public:
  explicit Forces(const MacGrid& grid)
      : vectors_{grid.zeros(), grid.zeros(), grid.zeros()}, spin_(grid.zeros()) {}

  /// `centres` is read only for confinement.
  void apply(const Impulses& impulses, const Domain& domain, const Vector& density, const Vector& temperature,
             const Velocity& centres, Velocity& faces);

 private:
  Velocity vectors_;  ///< the vorticity at each centre, and then the force there
  Vector spin_;       ///< the size of the vorticity
};

}  // namespace fieldbake::fluid

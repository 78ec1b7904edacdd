// Semi-Lagrangian advection (Stam 1999), made second order by back and forth error compensation, or BFECC
// (Kim, Liu, Llamas and Rossignac 2005). MacCormack's correction is cheaper, but under it a sharp puff lags
// and grows.
#pragma once

#include "solve/domain.h"

namespace fieldbake::solve {

enum class Order { kFirst, kSecond };

/// Carries any number of fields along one step of a flow. Second order reverts to first near walls, and
/// wherever it would leave the range of the values that it interpolated; clamping there leaves streaks.
class Advection {
 public:
  Advection(const MacGrid& grid, Order order);

  /// Traces each cell's path through the velocity at the centres, by the midpoint rule.
  void trace(const Velocity& centres, float step);

  /// Closed faces and those of the border are left for the domain to set.
  void advect(const Domain& domain, Velocity& velocity);
  /// Carries values at the centres and multiplies them by `kept`. What enters, and what is not fluid, holds
  /// 0.
  void advect(const Domain& domain, Vector& values, float kept);

  /// What the kernels work on.
  struct Paths {
    MacGrid grid;
    Order order;
    Velocity back, forth;       ///< from each centre to where it was a step ago, and will be in a step
    Vector guess, least, most;  ///< the first-order values, and the range of those that made each
    Vector compensated;         ///< the values, less the error that carrying them will add
  };

 private:
  Paths paths_;
};

}  // namespace fieldbake::solve

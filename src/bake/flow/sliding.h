// Keeps particles out of walls. An engine interpolates between the cells' centres, and so would carry some
// across a wall that lies between them, unless the velocities near it run along it.
#pragma once

#include "bake/flow/flow_domain.h"

namespace fieldbake::fluid {

class Sliding {
 public:
  Sliding(const std::vector<Region>& walls, const FlowDomain& domain, const GridLayout& layout,
          const BakeContext& context);

  /// Takes from each velocity near a wall the part that heads into it. That adds divergence there.
  void apply(Grid& velocity) const;

 private:
  struct Contact {
    int x;
    float share;  ///< of that part
    Vec3 normal;
  };

  std::vector<std::vector<Contact>> rows_;  ///< a cell's nearest wall comes last
};

}  // namespace fieldbake::fluid

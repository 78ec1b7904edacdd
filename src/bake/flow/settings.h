// The settings of `type: flow`: a steady wind or river.
#pragma once

#include "bake/scalar/settings.h"

namespace fieldbake {

struct Inlet : Region {
  Tuple velocity;

  void describe(Keys& keys);
};

struct FlowSettings {
  std::vector<Region> walls;
  std::optional<Tuple> flow;
  std::vector<Inlet> inlets;
  std::vector<Region> outlets;
  bool wake = true;
  std::optional<BakeRef> gusts;
  bool tile = false;

  /// The walls, inlets and outlets.
  std::vector<const Region*> regions() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake

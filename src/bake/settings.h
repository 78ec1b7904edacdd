// The settings that all types of bake share.
#pragma once

#include <memory>
#include <optional>

#include "core/grid.h"
#include "schema/values.h"

namespace fieldbake {

class BakeType;
class Keys;

/// Two corners, each with as many numbers as the grid has axes.
struct Bounds {
  Tuple min, max;

  /// In 2D, z runs from 0 to 1.
  Box box() const;
  void describe(Keys& keys);
};

/// A grid that is computed before the picture.
struct Bake {
  Provenance provenance;
  std::shared_ptr<BakeType> type;
  std::optional<Tuple> size;
  std::optional<Bounds> bounds;
  std::optional<Plane> plane;
  Ramp<double> remap;
  std::optional<BakeRef> modulate;

  void describe(Keys& keys);
};

}  // namespace fieldbake

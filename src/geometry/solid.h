// An object's shape in its place, as bakes see it.
#pragma once

#include "core/vec.h"

namespace fieldbake {

/// How a point stands to a surface.
struct Nearest {
  double distance;  ///< metres; negative inside a closed shape, and below an endless plane
  Vec3 normal;      ///< the unit direction in which that distance grows
};

class Solid {
 public:
  virtual ~Solid() = default;

  virtual Nearest nearest(Vec3 p) const = 0;
  /// The middle of the shape; for an endless plane, its position.
  virtual Vec3 centre() const = 0;
  /// Holds every point whose distance is 0 or less; infinite for an endless plane.
  virtual Box bounds() const = 0;
  /// Whether it has no edges, so that its normals turn gently everywhere.
  virtual bool is_smooth() const { return false; }
};

}  // namespace fieldbake

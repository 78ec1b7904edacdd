// Mends the winding of a carelessly modelled mesh, so that its triangles agree on which side is out.
#pragma once

#include "geometry/mesh.h"

namespace fieldbake {

struct Orientations {
  std::vector<bool> is_flipped;  ///< for each triangle
  bool is_closed = false;        ///< whether, once they are flipped, every edge is run as often both ways
};

/// Corners at one point count as one. Each patch of joined triangles takes the winding of most of its area.
Orientations orient_triangles(const Model& model);

}  // namespace fieldbake

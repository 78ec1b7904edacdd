// A mesh in its place.
#pragma once

#include "geometry/body.h"

namespace fieldbake {

/// The mesh must outlive the body. Many bodies may share one.
std::unique_ptr<const Body> place_mesh(const Mesh& mesh, const Placement& placement);

}  // namespace fieldbake

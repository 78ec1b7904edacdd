// A mesh in its place.
#pragma once

#include "geometry/mesh.h"
#include "geometry/solid.h"
#include "schema/placement.h"

namespace fieldbake {

/// The mesh must outlive the solid. Many solids may share one.
std::unique_ptr<const Solid> place_mesh(const Mesh& mesh, const Placement& placement);

}  // namespace fieldbake

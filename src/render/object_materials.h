// Gives each of the geometry's objects the materials that the scene and its model files name.
#pragma once

#include "geometry/geometry.h"
#include "material/materials.h"
#include "scene/snapshot.h"

namespace fieldbake {

/// Textures keep their digits near `eye`. The assets must outlive the result.
Materials bind_materials(const SceneSnapshot& scene, const Geometry& geometry, const Assets& assets, Vec3 eye,
                         Materials::Scope scope = Materials::kEverything);

/// The bakes that materials take their alpha from.
std::vector<BakeRef> alpha_refs(const SceneSnapshot& scene);

}  // namespace fieldbake

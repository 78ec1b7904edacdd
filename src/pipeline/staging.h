// Brings into a snapshot what its model files say of that time: their poses, their lights and a camera.
#pragma once

#include "scene/snapshot.h"
#include "schema/assets.h"

namespace fieldbake {

/// The same snapshot, if it takes none of those. Throws bad_input.
std::shared_ptr<const SceneSnapshot> staged(const std::shared_ptr<const SceneSnapshot>& scene,
                                            const Assets& assets);

/// The mesh object that `camera.from` names, or null.
const Entry<ObjectSettings>* camera_source(const SceneSnapshot& scene);

}  // namespace fieldbake

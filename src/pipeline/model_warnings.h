// What a model file holds, and a picture of it leaves out.
#pragma once

#include "scene/snapshot.h"
#include "schema/assets.h"

namespace fieldbake {

/// For a mesh object. Each warning names the key that would take the thing, if there is one. Throws
/// bad_input.
void warn_of_omissions(const SceneSnapshot& scene, const Entry<ObjectSettings>& object, const Assets& assets,
                       std::vector<Diagnostic>& warnings);

}  // namespace fieldbake

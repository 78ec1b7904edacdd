// Settings that are valid, but seldom what was meant.
#pragma once

#include "scene/snapshot.h"

namespace fieldbake {

struct World;

std::vector<Diagnostic> warnings_about(const SceneSnapshot& scene);
/// Those that show only once the objects are in place.
std::vector<Diagnostic> warnings_about(const SceneSnapshot& scene, const World& world);

}  // namespace fieldbake

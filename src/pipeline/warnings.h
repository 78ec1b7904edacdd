// Settings that are valid, but seldom what was meant.
#pragma once

#include "scene/snapshot.h"

namespace fieldbake {

std::vector<Diagnostic> warnings_about(const SceneSnapshot& scene);

}  // namespace fieldbake

// A night sky, made up from hashes.
#pragma once

#include "scene/lighting.h"

namespace fieldbake {

Vec3 starlight(const StarSky& sky, Vec3 direction);

}  // namespace fieldbake

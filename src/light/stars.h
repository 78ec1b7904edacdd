// A night sky, made up from hashes.
#pragma once

#include "settings/lighting.h"

namespace fieldbake {

Vec3 starlight(const StarSky& sky, Vec3 direction);

}  // namespace fieldbake

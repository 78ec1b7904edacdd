// A night sky, made up from hashes.
#pragma once

#include "light/settings.h"

namespace fieldbake {

Vec3 starlight(const StarSky& sky, Vec3 direction);

}  // namespace fieldbake

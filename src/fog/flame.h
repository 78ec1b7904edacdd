// Where in a glowing volume the light comes from, so that rays can be aimed there.
#pragma once

#include "fog/volume.h"

namespace fieldbake {

/// A box that holds nearly all of a volume's emission: the cube from -1 to 1, taken into the world.
struct FlameBox {
  Vec3 centre;
  Mat3 axes;
  double intensity = 0;  ///< roughly, as a luminance for each steradian; 0 if none was found
};

FlameBox find_flame(const Volume& volume);

}  // namespace fieldbake

// The irradiance across a rectangle, straight and bent.
#pragma once

#include "bake/irradiance.h"
#include "render/world.h"

namespace fieldbake {

/// It depends only on the scene's `light_provenance`.
Detected detect(const SceneSnapshot& scene, const Assets& assets, const Detector& detector,
                Progress progress);

/// Sets the grid, whose cells lie in that plane, to the light that shadow rays find.
void measure_straight_light(const World& world, const DetectorPlane& plane, Grid& grid, Progress progress);

}  // namespace fieldbake

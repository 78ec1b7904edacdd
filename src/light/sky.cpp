#include "light/sky.h"

#include "schema/placement.h"

namespace fieldbake {

SkyRecord::SkyRecord(const EnvironmentSettings& settings, const Assets& assets)
    : intensity(float(settings.intensity)) {
  const Mat3 turn = Placement{.rotation = {0, settings.rotation, 0}}.orientation();
  world_from_sky = narrow(turn);
  sky_from_world = narrow(transpose(turn));
  match(
      settings.type, [&](const ColorSky& sky) { zenith = horizon = ground = narrow_light(sky.color); },
      [&](const GradientSky& sky) {
        zenith = narrow_light(sky.zenith);
        horizon = narrow_light(sky.horizon);
        ground = narrow_light(sky.ground);
      },
      [&](const ImageSky& sky) {
        image = assets.image(sky.path);
        map = assets.sky(sky.path);
      },
      [&](const StarSky& sky) { stars = &sky; });
}

}  // namespace fieldbake

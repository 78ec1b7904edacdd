#include "fog/medium.h"

#include "simd/maths.h"

namespace fieldbake {

Medium::Medium(const FogSettings& settings, double max_distance, const Assets& assets)
    : height_fog{float(settings.density), float(maths::log(settings.density)), float(settings.falloff),
                 SplitPoint::of({0, settings.base_height, 0}), narrow(settings.albedo)},
      anisotropy(std::clamp(float(settings.anisotropy), -0.9999F, 0.9999F)),
      ambient(narrow_light(settings.ambient)),
      distance(float(settings.distance.value_or(max_distance))),
      dims_sun(settings.dims_sun && height_fog.density > 0) {
  for (size_t i = 0; i < settings.volumes.size(); ++i) {
    if (settings.volumes[i].value.density == 0) continue;
    volumes.emplace_back(settings.volumes[i].value, assets).number = i;
    if (volumes.back().radius < 0) volumes.pop_back();
  }
}

}  // namespace fieldbake

// What escaped rays see, as a flat record.
#pragma once

#include "core/narrow.h"
#include "light/settings.h"
#include "light/sky_map.h"
#include "light/stars.h"
#include "schema/assets.h"

namespace fieldbake {

struct SkyRecord {
  Float3 zenith{}, horizon{}, ground{};  ///< all the same for one colour
  std::shared_ptr<const Image> image;
  std::shared_ptr<const SkyMap> map;  ///< of that
  const StarSky* stars = nullptr;
  float intensity;
  Float3x3 world_from_sky, sky_from_world;

  /// The settings must outlive this.
  SkyRecord(const EnvironmentSettings& settings, const Assets& assets);

  bool is_sampled() const { return map && map->is_sampled() && intensity > 0; }
};

}  // namespace fieldbake

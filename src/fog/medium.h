// The fog and all volumes, as flat records. A medium knows no lights.
#pragma once

#include "fog/volume.h"

namespace fieldbake {

/// The endless fog, whose extinction is exp(log_density - falloff (y - base)).
struct HeightFog {
  float density, log_density, falloff;
  SplitPoint base;  ///< in y
  Float3 albedo;
};

struct Medium {
  HeightFog height_fog;
  std::vector<Volume> volumes;
  float anisotropy;
  Float3 ambient;
  float distance;  ///< the length of a path after which there is no more fog
  bool dims_sun;

  /// The assets must outlive this.
  Medium(const FogSettings& settings, double max_distance, const Assets& assets);

  bool empty() const { return height_fog.density == 0 && volumes.empty(); }
};

}  // namespace fieldbake

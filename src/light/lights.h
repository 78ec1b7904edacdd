// Suns, lamps and beams, as flat records: the lights that no ray can hit.
#pragma once

#include "light/light_tree.h"
#include "light/settings.h"

namespace fieldbake {

struct SunRecord {
  Float3 toward, irradiance;
  float sin2;  ///< of half its angle, squared
};

/// The values are those of `LampRecord::position_rest.number`.
struct LampShape {
  static constexpr float kBulb = 0, kRectangle = 1, kDisk = 2;
};

/// A cone's depth is 1 less the cosine of half its angle.
struct LampRecord {
  Quad position;       ///< and a bulb's radius
  Quad position_rest;  ///< and the shape
  Quad axis;           ///< the way that the light travels, and the depth of a spot's rim
  Quad strength;  ///< a bulb's intensity or a panel's radiance, and the depth within which a spot is whole
  Quad side;      ///< from a panel's centre to its right edge, and half of its height
};

/// Photons carry all of its light.
struct BeamRecord {
  Vec3 position, direction;
  double radius;
  double slant;  ///< of the rays at its rim, for each metre ahead
  Float3 irradiance;
  float wavelength;  ///< in micrometres; 0 for white light
};

struct Lights {
  std::vector<SunRecord> suns;
  std::vector<LampRecord> lamps;
  std::vector<BeamRecord> beams;
  LightTree tree;  ///< of the lamps
  bool has_panels = false;
  bool has_sizes = false;  ///< whether any is more than a point, and so shows in mirrors

  explicit Lights(const Table<LightSettings>& settings);
};

}  // namespace fieldbake

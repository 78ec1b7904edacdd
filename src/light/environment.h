// What escaped rays see, and where in it the light is.
#pragma once

#include "core/random.h"
#include "light/settings.h"
#include "schema/assets.h"

namespace fieldbake {

class Environment {
 public:
  Environment(const EnvironmentSettings& settings, const Assets& assets);

  Vec3 radiance(Vec3 direction) const;

  /// The share of bounces that are best aimed at the sky's bright parts; 0 unless it is an uneven image.
  /// An aimed ray is traced like any other, so fields may bend it anywhere without biasing the picture.
  double aimed_share() const { return aimed_share_; }
  Vec3 aim(Sample2 sample) const;
  /// The density of `aim`, for each steradian.
  double aim_density(Vec3 direction) const;

 private:
  void find_bright_parts();

  EnvironmentSettings settings_;
  Mat3 world_from_sky_, sky_from_world_;
  std::shared_ptr<const Image> image_;
  int columns_ = 0, rows_ = 0;
  std::vector<double> cumulative_;  ///< over the cells of a coarser map, row by row, from 0 to 1
  double aimed_share_ = 0;
};

}  // namespace fieldbake

// The settings of `type: curl`.
#pragma once

#include "bake/noise/settings.h"

namespace fieldbake {

enum class Derivative { kAnalytic, kCentral, kGrid };
constexpr auto words(Derivative) { return std::array{"analytic", "central", "grid"}; }

struct CurlSettings {
  NoiseSettings noise;
  Derivative derivative = Derivative::kAnalytic;
  double epsilon = 0.001;
  std::optional<Tuple> flow;
  std::vector<ObjectName> obstacles;
  std::optional<double> obstacle_range;
  std::optional<double> rms_speed;
  bool normalize = false;

  void describe(Keys& keys);
};

}  // namespace fieldbake

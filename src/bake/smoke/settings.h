// The settings of `type: smoke`.
#pragma once

#include "bake/bake.h"
#include "bake/scalar/settings.h"

namespace fieldbake {

struct SmokeSource : Region {
  Track density = Track::constant({{1}, 1}), temperature = density;
  std::optional<Track> velocity;

  void describe(Keys& keys);
};

enum class SmokeBorder { kOpen, kHold };
constexpr auto words(SmokeBorder) { return std::array{"open", "hold"}; }

struct SmokeSettings {
  Table<SmokeSource> sources;
  std::vector<Region> walls;
  double buoyancy = 4, cooling = 1, dissipation = 0.3, vorticity = 2, turbulence = 2;
  std::optional<double> eddy_size;
  int64_t seed = 0;
  std::optional<std::variant<Tuple, BakeRef>> wind;
  std::optional<SmokeBorder> border;
  std::optional<double> warmup, loop;

  const Tuple* uniform_wind() const { return wind ? std::get_if<Tuple>(&*wind) : nullptr; }
  const BakeRef* baked_wind() const { return wind ? std::get_if<BakeRef>(&*wind) : nullptr; }
  void describe(Keys& keys);
};

/// The bake must be of this type.
const SmokeSettings& smoke_settings(const Bake& bake);

}  // namespace fieldbake

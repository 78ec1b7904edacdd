// Where light comes from: the environment, suns and lamps.
#pragma once

#include <optional>
#include <variant>

#include "core/color.h"
#include "schema/values.h"

namespace fieldbake {

class Keys;

struct ColorSky {
  static constexpr const char* kName = "color";
  Color color;

  void describe(Keys& keys);
};

struct GradientSky {
  static constexpr const char* kName = "gradient";
  Color zenith, horizon, ground;

  void describe(Keys& keys);
};

struct ImageSky {
  static constexpr const char* kName = "image";
  InputPath path;

  void describe(Keys& keys);
};

struct StarSky {
  static constexpr const char* kName = "stars";
  int count = 20000;
  double size = 0.12;
  double galaxy = 0.03;
  int64_t seed = 0;

  void describe(Keys& keys);
};

struct EnvironmentSettings {
  Provenance provenance;
  std::variant<ColorSky, GradientSky, ImageSky, StarSky> type;
  double intensity = 1;
  double rotation = 0;

  void describe(Keys& keys);
};

struct SunLight {
  static constexpr const char* kName = "sun";
  Vec3 direction;
  double angle = 0;

  void describe(Keys& keys);
};

struct PointLight {
  static constexpr const char* kName = "point";
  Vec3 position;
  double radius = 0;

  void describe(Keys& keys);
};

struct SpotLight : PointLight {
  static constexpr const char* kName = "spot";
  Vec3 direction;
  double angle = 45;
  double softness = 0;

  void describe(Keys& keys);
};

struct AreaLight {
  static constexpr const char* kName = "area";
  Vec3 position;
  Vec3 direction;
  Tuple size{{1, 1}, 2};
  std::optional<double> radius;

  void describe(Keys& keys);
};

struct BeamLight {
  static constexpr const char* kName = "beam";
  Vec3 position;
  Vec3 direction;
  double radius = 0.01;
  double divergence = 0;
  std::optional<double> wavelength;

  void describe(Keys& keys);
};

struct LightSettings {
  Provenance provenance;
  std::variant<SunLight, PointLight, SpotLight, AreaLight, BeamLight> type;
  Color color{1.0};
  double intensity = 1;

  void describe(Keys& keys);
};

}  // namespace fieldbake

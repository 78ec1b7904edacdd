// What surfaces are made of.
#pragma once

#include <optional>
#include <variant>

#include "core/color.h"
#include "schema/values.h"

namespace fieldbake {

class Keys;

/// A smoother surface is a mirror.
inline constexpr double kMirrorRoughness = 0.02;

enum class Space { kWorld, kObject };
constexpr auto words(Space) { return std::array{"world", "object"}; }

enum class ColorChannel { kRed, kGreen, kBlue, kAlpha };
constexpr auto words(ColorChannel) { return std::array{"r", "g", "b", "a"}; }

enum class Filter { kLinear, kNearest };
constexpr auto words(Filter) { return std::array{"linear", "nearest"}; }

/// Exactly one of `checker`, `bake` and `image` is set.
struct Pattern {
  std::vector<Color> checker;
  double size = 1;
  std::optional<BakeRef> bake;
  Ramp<Color> ramp;
  Space space = Space::kWorld;
  std::optional<InputPath> image;
  Tuple repeat{{1, 1}, 2};
  Filter filter = Filter::kLinear;

  void describe(Keys& keys);
};

using Paint = std::variant<Color, Pattern>;

/// One channel of a pattern. An image is read as data, with no sRGB decoding.
struct ScalarMap : Pattern {
  std::optional<ColorChannel> channel;

  void describe(Keys& keys);
};

/// A number from 0 to 1, which may vary over a surface.
using Share = std::variant<double, ScalarMap>;

/// In tangent space, with green up.
struct NormalMap : Pattern {
  double strength = 1;

  void describe(Keys& keys);
};

struct DiffuseMaterial {
  static constexpr const char* kName = "diffuse";
  Paint color = Color(0.8);

  void describe(Keys& keys);
};

struct EmissiveMaterial {
  static constexpr const char* kName = "emissive";
  Paint color = Color(1.0);
  double intensity = 1;
  std::optional<Name> orbits;

  void describe(Keys& keys);
};

struct PbrMaterial {
  static constexpr const char* kName = "pbr";
  Paint color = Color(0.8);
  Share metallic = 0.0;
  Share roughness = 0.5;
  Paint emission = Color();

  void describe(Keys& keys);
};

struct GlassMaterial {
  static constexpr const char* kName = "glass";
  Paint color = Color(1.0);
  double ior = 1.5;
  std::optional<double> abbe;
  Share roughness = 0.0;

  void describe(Keys& keys);
};

struct MaterialSettings {
  Provenance provenance;
  std::variant<DiffuseMaterial, EmissiveMaterial, PbrMaterial, GlassMaterial> type;
  std::optional<NormalMap> normal;
  Share alpha = 1.0;
  std::optional<double> alpha_cutoff;

  void describe(Keys& keys);
};

using MaterialChoice = std::variant<MaterialName, MaterialSettings>;

}  // namespace fieldbake

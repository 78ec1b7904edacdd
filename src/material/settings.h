// What surfaces are made of.
#pragma once

#include <optional>
#include <variant>

#include "core/color.h"
#include "schema/values.h"

namespace fieldbake {

class Keys;

enum class Space { kWorld, kObject };
constexpr auto words(Space) { return std::array{"world", "object"}; }

/// Exactly one of `checker`, `bake` and `image` is set.
struct Pattern {
  std::vector<Color> checker;
  double size = 1;
  std::optional<BakeRef> bake;
  Ramp<Color> ramp;
  Space space = Space::kWorld;
  std::optional<InputPath> image;
  Tuple repeat{{1, 1}, 2};

  void describe(Keys& keys);
};

using Paint = std::variant<Color, Pattern>;

struct DiffuseMaterial {
  static constexpr const char* kName = "diffuse";
  Paint color = Color(0.8);

  void describe(Keys& keys);
};

struct EmissiveMaterial {
  static constexpr const char* kName = "emissive";
  Paint color = Color(1.0);
  double intensity = 1;

  void describe(Keys& keys);
};

struct PbrMaterial {
  static constexpr const char* kName = "pbr";
  Paint color = Color(0.8);
  double metallic = 0;
  double roughness = 0.5;
  Paint emission = Color();

  void describe(Keys& keys);
};

struct GlassMaterial {
  static constexpr const char* kName = "glass";
  Paint color = Color(1.0);
  double ior = 1.5;
  double roughness = 0;

  void describe(Keys& keys);
};

struct MaterialSettings {
  Provenance provenance;
  std::variant<DiffuseMaterial, EmissiveMaterial, PbrMaterial, GlassMaterial> type;

  void describe(Keys& keys);
};

}  // namespace fieldbake

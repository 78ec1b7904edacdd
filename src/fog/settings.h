// Fog, smoke and flame.
#pragma once

#include <optional>
#include <variant>

#include "core/color.h"
#include "schema/placement.h"
#include "schema/values.h"

namespace fieldbake {

struct BakedColor {
  BakeRef bake;
  Ramp<Color> ramp;

  void describe(Keys& keys);
};

struct BakedEmission : BakedColor {
  std::optional<Tuple> kelvin;
  double intensity = 1;

  void describe(Keys& keys);
};

enum class VolumeShape { kSphere, kBox };
constexpr auto words(VolumeShape) { return std::array{"sphere", "box"}; }

struct VolumeSettings {
  Placement placement;
  VolumeShape shape = VolumeShape::kSphere;
  double radius = 1;
  Vec3 size{1, 1, 1};
  std::optional<BakeRef> bake;
  std::optional<BakeRef> velocity;
  double density = 1;
  std::variant<Color, BakedColor> albedo = Color(1.0);
  std::variant<Color, BakedEmission> emission = Color();
  double edge_fade = 0;

  void describe(Keys& keys);
};

enum class FogMethod { kFroxel, kMarch };
constexpr auto words(FogMethod) { return std::array{"froxel", "march"}; }

struct FogSettings {
  Provenance provenance;
  double density = 0;
  double falloff = 0;
  double base_height = 0;
  Color albedo{1.0};
  double anisotropy = 0;
  Color ambient;
  int bounces = 0;
  bool dims_sun = false;
  std::optional<double> distance;
  Table<VolumeSettings> volumes;
  FogMethod method = FogMethod::kFroxel;
  Tuple froxels{{160, 90, 128}, 3};

  void describe(Keys& keys);
};

}  // namespace fieldbake

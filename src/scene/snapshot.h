// A whole scene at one time: plain, validated data.
#pragma once

#include "bake/settings.h"
#include "camera/settings.h"
#include "field/settings.h"
#include "fog/settings.h"
#include "geometry/settings.h"
#include "light/settings.h"
#include "scene/frames.h"
#include "scene/output.h"

namespace fieldbake {

inline constexpr int kSceneVersion = 1;

struct SceneSnapshot {
  Provenance provenance;
  double time = 0;
  int version = kSceneVersion;
  FrameSettings frames;
  std::optional<CameraSettings> camera;
  RenderSettings render;
  EnvironmentSettings environment;
  Table<LightSettings> lights;
  Table<MaterialSettings> materials;
  Table<ObjectSettings> objects;
  Table<FieldSettings> fields;
  Table<Bake> bakes;
  FogSettings fog;
  std::optional<std::vector<Output>> outputs;

  /// All that the pixels of a picture depend on.
  Provenance picture_provenance() const;
  /// Whether the picture leaves anything out, for a compositor to fill in.
  bool has_alpha() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake

// A whole scene at one time: plain, validated data.
#pragma once

#include "bake/settings.h"
#include "field/settings.h"
#include "scene/frames.h"
#include "scene/output.h"
#include "settings/fog.h"
#include "settings/lighting.h"
#include "settings/object.h"
#include "settings/view.h"

namespace fieldbake {

inline constexpr int kSceneVersion = 1;

struct SceneSnapshot {
  Origin origin;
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
  Origin picture_origin() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake

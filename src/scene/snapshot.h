// A whole scene at one time: plain, validated data.
#pragma once

#include "scene/bake.h"
#include "scene/field.h"
#include "scene/fog.h"
#include "scene/frames.h"
#include "scene/lighting.h"
#include "scene/object.h"
#include "scene/output.h"
#include "scene/view.h"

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

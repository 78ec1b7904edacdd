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
  /// Without all that does not affect where light goes: the camera, the sky, and the looks of matte surfaces.
  /// So a floor may be coloured by the light that is measured on it.
  SceneSnapshot as_light_meets_it() const;
  /// All that that depends on.
  Provenance light_provenance() const;
  /// Whether the picture leaves anything out, for a compositor to fill in.
  bool has_alpha() const;
  void describe(Keys& keys);
};

/// Those that have names, and those written in place.
template <class Snapshot, class Visit>
void for_each_material(Snapshot& scene, const Visit& visit) {
  const auto visit_own = [&](auto& choice) {
    if (auto* material = std::get_if<MaterialSettings>(&choice)) visit(*material);
  };
  for (auto& material : scene.materials) visit(material.value);
  for (auto& object : scene.objects) {
    if (object.value.material) visit_own(*object.value.material);
    if (auto* mesh = std::get_if<MeshShape>(&object.value.shape)) {
      for (auto& replaced : mesh->materials) visit_own(replaced.value);
    }
  }
}

}  // namespace fieldbake

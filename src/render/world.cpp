#include "render/world.h"

namespace fieldbake {
namespace {

std::vector<Light> lights_of(const SceneSnapshot& scene) {
  std::vector<Light> lights;
  for (const auto& [name, light] : scene.lights) {
    if (light.intensity * largest(light.color) > 0) lights.emplace_back(light);
  }
  return lights;
}

}  // namespace

void check_world(const SceneSnapshot& scene, const Assets& assets, ErrorList& errors) {
  for (const auto& field : scene.fields) {
    // A broken field may have no type.
    if (!field.value.provenance.is_broken) errors.attempt({}, [&] { field.value.type->check(assets); });
  }
  for (const auto& volume : scene.fog.volumes) {
    if (volume.value.bake) errors.attempt({}, [&] { require_volume(*volume.value.bake, assets); });
  }
}

World::World(const SceneSnapshot& scene, const Assets& assets)
    : settings(scene.render),
      camera(scene.camera.value_or(CameraSettings{}), scene.render),
      fields(scene.fields, assets),
      geometry(scene.objects, assets),
      materials(scene, assets),
      environment(scene.environment, assets),
      lights(lights_of(scene)),
      fog(scene.fog, scene.render.max_distance, assets, lights, geometry) {}

void World::prepare_froxels(Rect pixels) {
  if (FroxelGrid::serves(fog, camera)) froxels.emplace(fog, camera, settings, pixels);
}

}  // namespace fieldbake

#include "render/world.h"

namespace fieldbake {
namespace {

/// How far the straight legs that fog is summed along may stray from a bent ray, over the distance to the
/// subject.
constexpr double kPathStray = 4e-4;

Materials materials_of(const SceneSnapshot& scene, const Assets& assets, Vec3 eye) {
  std::map<std::string_view, const MaterialSettings*> named;
  for (const auto& [name, material] : scene.materials) named[name.text] = &material;

  Materials materials(assets, eye);
  for (const auto& entry : scene.objects) {
    const ObjectSettings& object = entry.value;
    if (object.material) {
      const auto* name = std::get_if<MaterialName>(&*object.material);
      materials.bind(name ? *named.at(name->text) : std::get<MaterialSettings>(*object.material),
                     object.placement);
    } else if (const auto* mesh = std::get_if<MeshShape>(&object.shape)) {
      materials.bind(assets.mesh(mesh->path).model());
    } else {
      materials.bind({}, object.placement);
    }
  }
  return materials;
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
      fog(scene.fog),
      camera(scene.camera.value_or(CameraSettings{}), settings),
      fields(scene.fields, assets),
      geometry(scene.objects, assets, camera.record().position),
      materials(materials_of(scene, assets, camera.record().position)),
      medium(fog, settings.max_distance, assets),
      lights(scene.lights),
      sky(scene.environment, assets),
      trace_settings{camera.tolerance(), settings.max_steps, settings.max_distance} {
  if (settings.bounces + fog.bounces > 0)
    emitters = Emitters(geometry, materials, scene.objects.size(), medium.volumes);
  if (!medium.empty()) trace_settings.path_stray = kPathStray * camera.record().focus_distance;
}

void World::prepare_froxels(Rect pixels) {
  if (FroxelGrid::serves(*this)) froxels.emplace(*this, pixels);
}

}  // namespace fieldbake

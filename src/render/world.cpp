#include "render/world.h"

#include <fmt/core.h>

#include "render/object_materials.h"

namespace fieldbake {
namespace {

/// How far the straight legs that fog is summed along may stray from a bent ray, over the distance to the
/// subject.
constexpr double kPolylineStray = 4e-4;

void require_velocity(const BakeRef& ref, const Assets& assets) {
  const GridLayout layout = assets.layout(ref);
  if (layout.dimensions == 3 && layout.channels == 3) return;
  throw bad_input(ref.location,
                  fmt::format("'velocity' needs a 3D bake with three channels, but '{}' is {}D with {}",
                              ref.text, layout.dimensions, layout.channels));
}

}  // namespace

void check_world(const SceneSnapshot& scene, const Assets& assets, ErrorList& errors) {
  for (const auto& field : scene.fields) {
    // A broken field may have no type.
    if (!field.value.provenance.is_broken) errors.attempt({}, [&] { field.value.type->check(assets); });
  }
  for (const auto& volume : scene.fog.volumes) {
    if (volume.value.bake) errors.attempt({}, [&] { require_volume(*volume.value.bake, assets); });
    if (volume.value.velocity) errors.attempt({}, [&] { require_velocity(*volume.value.velocity, assets); });
  }
  check_orbits(scene, errors);
}

World::World(const SceneSnapshot& scene, const Assets& assets)
    : settings(scene.render),
      fog(scene.fog),
      camera(scene.camera.value_or(CameraSettings{}), settings),
      fields(scene.fields, assets),
      geometry(scene.objects, assets, camera.record().position),
      materials(bind_materials(scene, geometry, assets, camera.record().position)),
      medium(fog, settings.max_distance, assets),
      lights(scene.lights),
      sky(scene.environment, assets),
      orbits(orbits_of(materials, fields)),
      casters(scene, fields, geometry, materials),
      trace_settings{camera.tolerance(), settings.max_steps, settings.max_distance} {
  geometry.apply_alpha(materials);
  if (settings.bounces + fog.bounces > 0) emitters = Emitters(geometry, materials, medium.volumes);
  if (!medium.empty()) trace_settings.polyline_stray = kPolylineStray * camera.record().focus_distance;
}

void World::prepare_light(Rect pixels, const PhotonCache* cache, Progress progress) {
  bent_lights = trace_caustics(*this, cache, progress);
  if (FroxelGrid::serves(*this)) froxels.emplace(*this, pixels);
}

}  // namespace fieldbake

#include "pipeline/warnings.h"

#include <fmt/core.h>

#include "core/callables.h"
#include "core/text.h"
#include "render/world.h"

namespace fieldbake {
namespace {

bool reflects_more_than_all(const MaterialSettings& material) {
  return match(
      material.type, [](const EmissiveMaterial&) { return false; },
      [](const auto& type) {
        const auto* color = std::get_if<Color>(&type.color);
        return color && largest(*color) > 1;
      });
}

/// Parallel rays that bend and then meet nothing end up as far aside as they are followed.
bool maps_the_void(const SceneSnapshot& scene, const Output& output) {
  const auto is_map = [](Pass pass) { return pass == Pass::kShift || pass == Pass::kStmap; };
  return scene.camera && scene.camera->type == Projection::kOrthographic && !scene.fields.empty() &&
         std::ranges::any_of(output.passes, is_map) &&
         std::ranges::none_of(scene.objects, [](const auto& object) { return object.value.visible; });
}

/// Fog right beside a lamp of no size is endlessly bright, and every ray starts there.
bool glares_at_the_eye(const SceneSnapshot& scene, const LightSettings& light) {
  const PointLight* lamp = std::get_if<PointLight>(&light.type);
  if (!lamp) lamp = std::get_if<SpotLight>(&light.type);
  if (!lamp || lamp->radius > 0 || !scene.camera || (scene.fog.density == 0 && scene.fog.volumes.empty()))
    return false;
  const CameraSettings& camera = *scene.camera;
  return length(lamp->position - camera.position) <= 1e-3 * length(camera.look_at - camera.position);
}

/// From where the camera's rays start.
double distance_to(const Box& box, const CameraRecord& camera) {
  if (camera.type != Projection::kOrthographic)
    return length(max(max(box.min - camera.position, camera.position - box.max), {}));
  double depth = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double forward = camera.forward[axis];
    if (forward != 0) depth += forward * ((forward > 0 ? box.min : box.max)[axis] - camera.position[axis]);
  }
  return depth;
}

bool is_endless_glass(const SceneSnapshot& scene, const ObjectSettings& object) {
  const auto* plane = std::get_if<PlaneShape>(&object.shape);
  if (!plane || plane->size || !object.shadow || !object.material) return false;
  const auto* name = std::get_if<MaterialName>(&*object.material);
  const MaterialSettings* material =
      name ? find(scene.materials, name->text) : &std::get<MaterialSettings>(*object.material);
  return material && std::holds_alternative<GlassMaterial>(material->type);
}

}  // namespace

std::vector<Diagnostic> warnings_about(const SceneSnapshot& scene) {
  std::vector<Diagnostic> warnings;
  const SourceLocation& top = scene.provenance.location;
  if (top.source && trim(top.source->text).empty()) warnings.push_back({{}, "this file is empty"});

  for_each_material(scene, [&](const MaterialSettings& material) {
    if (!reflects_more_than_all(material)) return;
    warnings.push_back({material.provenance.location,
                        "this 'color' is above 1, so it gives back more light than it gets; for 0 to 255, "
                        "write \"#rrggbb\""});
  });

  for (const auto& [name, light] : scene.lights) {
    if (!glares_at_the_eye(scene, light)) continue;
    warnings.push_back({name.location, fmt::format("'{}' is at the eye and has no size, so the fog round it "
                                                   "glares; give it a 'radius', or move it aside",
                                                   name.text)});
  }

  for (const auto& [name, object] : scene.objects) {
    if (!scene.render.caustics || !is_endless_glass(scene, object)) continue;
    warnings.push_back(
        {name.location, fmt::format("'{}' is endless, so it casts no caustics and shades all that lies "
                                    "beyond it; give it a 'size'",
                                    name.text)});
  }

  for (size_t i = 0; scene.outputs && i < scene.outputs->size(); ++i) {
    const Output& output = (*scene.outputs)[i];
    if (!maps_the_void(scene, output)) continue;
    warnings.push_back({output.path.location,
                        "with an orthographic camera and no backdrop, this map is for 'render.max_distance'; "
                        "add a plane where the background stands"});
  }
  return warnings;
}

std::vector<Diagnostic> warnings_about(const SceneSnapshot& scene, const World& world) {
  std::map<size_t, double> distances;  // by visible object
  for (size_t i = 0; i < world.geometry.size(); ++i) {
    if ((world.geometry.table().objects[i].roles & kVisible) == 0) continue;
    double& nearest = distances.try_emplace(world.geometry.owner(i), kInfinity).first->second;
    nearest = std::min(nearest, distance_to(world.geometry.bounds(i), world.camera.record()));
  }
  for (const auto& [object, distance] : distances) {
    if (distance <= scene.render.max_distance) continue;
    const Name& name = scene.objects[object].name;
    return {{name.location,
             fmt::format(
                 "'{}' lies beyond where rays end, so it cannot be seen; raise 'render.max_distance' from {}",
                 name.text, scene.render.max_distance)}};
  }
  return {};
}

}  // namespace fieldbake

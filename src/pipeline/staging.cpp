#include "pipeline/staging.h"

#include <fmt/core.h>

#include "core/buffer.h"
#include "core/text.h"
#include "geometry/posed_model.h"

namespace fieldbake {
namespace {

bool needs_staging(const Entry<ObjectSettings>& object) {
  const auto* mesh = std::get_if<MeshShape>(&object.value.shape);
  return mesh && (mesh->nodes || mesh->lights || mesh->animate || !mesh->materials.empty());
}

/// Where a camera or a light stands in the world.
struct Aim {
  Vec3 position, forward, up;

  Aim(const ObjectSettings& object, const PosedModel& model, size_t node) {
    const Affine world_from_node = Affine{object.placement.world_from_local(), object.placement.position} *
                                   model.pose(node).model_from_node;
    position = world_from_node.offset;
    forward = normalize(-world_from_node.linear.column(2));
    up = normalize(world_from_node.linear.column(1));
    if (!(length(position) <= kFarthest && std::isfinite(dot(forward, up)))) {
      throw bad_input(std::get<MeshShape>(object.shape).path.location,
                      fmt::format("its node '{}' lies more than 1e12 m away", model.file().nodes[node].name));
    }
  }
};

void check_material_names(const MeshShape& shape, const ModelFile& file, ErrorList& errors) {
  const std::vector<std::string> names = names_of(file.materials);
  for (const auto& replaced : shape.materials) {
    if (std::ranges::count(names, replaced.name.text) == 0)
      errors.add(not_in_model(shape.path, "material", replaced.name, names).diagnostics());
  }
}

LightSettings light_of(const ModelLight& source, const Aim& aim, double scale) {
  constexpr double kLumensAWatt = 683;
  LightSettings light{.color = source.color, .intensity = source.intensity * scale / kLumensAWatt};
  if (source.kind == ModelLight::kSun) light.type = SunLight{aim.forward};
  if (source.kind == ModelLight::kPoint) light.type = PointLight{aim.position};
  if (source.kind == ModelLight::kSpot)
    light.type = SpotLight{
        {aim.position}, aim.forward, 2 * source.outer_angle, 1 - source.inner_angle / source.outer_angle};
  const std::array numbers{aim.position, aim.forward, source.color * light.intensity,
                           Vec3{double(source.kind), source.inner_angle, source.outer_angle}};
  light.provenance.digest = digest_of(bytes_of(numbers));
  return light;
}

void add_lights(const Entry<ObjectSettings>& object, const PosedModel& model, Table<LightSettings>& lights) {
  const double scale = std::get<MeshShape>(object.value.shape).light_scale();
  for (size_t i = 0; scale > 0 && i < model.file().nodes.size(); ++i) {
    const ModelNode& node = model.file().nodes[i];
    if (!node.light || !model.takes(i)) continue;
    const Aim aim(object.value, model, i);
    if (aim.forward == Vec3{}) continue;  // scaled to nothing, which is how animations hide things
    lights.push_back(
        {{object.name.text + "/" + node.name, object.name.location}, light_of(*node.light, aim, scale)});
    lights.back().value.provenance.location = object.name.location;
    lights.back().value.provenance.is_animated = object.value.provenance.is_animated || model.pose(i).moves;
  }
}

void stage_object(Entry<ObjectSettings>& object, SceneSnapshot& scene, const Assets& assets,
                  ErrorList& errors) {
  auto& shape = std::get<MeshShape>(object.value.shape);
  shape.time = scene.time + shape.time_offset;
  const PosedModel model(shape, assets);
  check_material_names(shape, model.file(), errors);
  add_lights(object, model, scene.lights);

  const Prototype whole{model.meshes()};
  Provenance& provenance = object.value.provenance;
  shape.pose = whole.digest();
  provenance.digest = provenance.digest.then(shape.pose);
  provenance.is_animated |= std::ranges::any_of(whole.meshes, &PosedMesh::changes);
}

/// The first, or else the first at or under a node of that name, since Blender turns a camera by a child.
size_t find_camera(const MeshShape& shape, const ModelFile& file, const Name& name) {
  std::vector<std::string> names;
  for (size_t i = 0; i < file.nodes.size(); ++i) {
    if (!file.nodes[i].camera) continue;
    if (name.text.empty() || file.nodes[i].name == name.text) return i;
    names.push_back(file.nodes[i].name);
  }
  if (name.text.empty())
    throw bad_input(name.location, fmt::format("'{}' has no camera", shape.path.path.string()));
  for (size_t i = 0; i < file.nodes.size(); ++i) {
    for (int node = file.nodes[i].camera ? int(i) : -1; node >= 0; node = file.nodes[node].parent) {
      if (file.nodes[node].name == name.text || file.nodes[i].camera->name == name.text) return i;
    }
  }
  throw not_in_model(shape.path, "camera", name, names);
}

void stage_camera(SceneSnapshot& scene, const Assets& assets) {
  CameraSettings& camera = *scene.camera;
  const Name& from = *camera.from;
  const Entry<ObjectSettings>* object = camera_source(scene);
  if (!object) {
    const std::string name = from.text.substr(0, from.text.find('/'));
    const std::string hint = find(scene.objects, name) ? "" : did_you_mean(name, names_in(scene.objects));
    throw bad_input(from.location, fmt::format("there is no mesh object named '{}'{}", name, hint));
  }
  const auto& shape = std::get<MeshShape>(object->value.shape);
  const PosedModel model(shape, assets);
  const size_t rest = std::min(object->name.text.size() + 1, from.text.size());
  const size_t node = find_camera(shape, model.file(), {from.text.substr(rest), from.location});
  const Aim aim(object->value, model, node);
  if (aim.forward == Vec3{} || aim.up == Vec3{})
    throw bad_input(from.location, "this camera has a scale of 0, so it faces nowhere");

  const ModelCamera& source = *model.file().nodes[node].camera;
  const double scale =
      length(object->value.placement.scale * normalize(model.pose(node).model_from_node.linear.column(1)));
  camera.inherit({source.is_orthographic ? Projection::kOrthographic : Projection::kPerspective, aim.position,
                  aim.forward, aim.up, source.fov, source.height * scale});
  const std::array numbers{camera.position, camera.look_at, camera.up,
                           Vec3{double(camera.type), camera.fov, camera.height}};
  camera.provenance.digest = camera.provenance.digest.then(bytes_of(numbers));
}

}  // namespace

std::shared_ptr<const SceneSnapshot> staged(const std::shared_ptr<const SceneSnapshot>& scene,
                                            const Assets& assets) {
  const bool takes_camera = scene->camera && scene->camera->from;
  if (!takes_camera && std::ranges::none_of(scene->objects, needs_staging)) return scene;
  auto copy = std::make_shared<SceneSnapshot>(*scene);
  ErrorList errors;
  for (Entry<ObjectSettings>& object : copy->objects) {
    if (needs_staging(object)) errors.attempt({}, [&] { stage_object(object, *copy, assets, errors); });
  }
  if (takes_camera) errors.attempt({}, [&] { stage_camera(*copy, assets); });
  errors.raise();
  return copy;
}

const Entry<ObjectSettings>* camera_source(const SceneSnapshot& scene) {
  if (!scene.camera || !scene.camera->from) return nullptr;
  const Entry<ObjectSettings>* longest = nullptr;  // an object's name may hold a slash too
  for (const Entry<ObjectSettings>& object : scene.objects) {
    if (!std::holds_alternative<MeshShape>(object.value.shape)) continue;
    if (!(scene.camera->from->text + "/").starts_with(object.name.text + "/")) continue;
    if (!longest || object.name.text.size() > longest->name.text.size()) longest = &object;
  }
  return longest;
}

}  // namespace fieldbake

#include "scene/snapshot.h"

#include "schema/keys.h"

namespace fieldbake {
namespace {

bool may_turn_light(const MaterialSettings& material) {
  const auto* pbr = std::get_if<PbrMaterial>(&material.type);
  const double* roughness = pbr ? std::get_if<double>(&pbr->roughness) : nullptr;
  return std::holds_alternative<GlassMaterial>(material.type) ||
         (pbr && !(roughness && *roughness >= kMirrorRoughness));
}

}  // namespace

Provenance SceneSnapshot::picture_provenance() const {
  Provenance whole{.location = provenance.location};
  const auto include_all = [&](const auto& table) {
    whole.digest = whole.digest.then(table.size());
    for (const auto& entry : table) whole.include(entry.value.provenance);
  };
  whole.include(camera ? camera->provenance : Provenance{});
  whole.include(render.provenance);
  whole.include(environment.provenance);
  whole.include(fog.provenance);
  include_all(lights);
  include_all(materials);
  include_all(objects);
  include_all(fields);
  for (const auto& material : materials) whole.digest = whole.digest.then(material.name.text);
  for (const auto& field : fields) whole.digest = whole.digest.then(field.name.text);  // for `orbits`
  return whole;
}

SceneSnapshot SceneSnapshot::as_light_meets_it() const {
  SceneSnapshot scene{
      .lights = lights, .materials = materials, .objects = objects, .fields = fields, .fog = fog};
  scene.render = {.bounces = 0,
                  .specular_bounces = render.specular_bounces,
                  .photons = render.photons,
                  .tolerance = render.tolerance,
                  .max_distance = render.max_distance,
                  .max_steps = render.max_steps};
  for_each_material(scene, [](MaterialSettings& material) {
    if (!may_turn_light(material))
      material = {.alpha = material.alpha, .alpha_cutoff = material.alpha_cutoff};
  });
  return scene;
}

Provenance SceneSnapshot::light_provenance() const {
  Provenance whole{.location = provenance.location};
  const auto include_all = [&](const auto& table, bool with_refs) {
    whole.digest = whole.digest.then(table.size());
    for (const auto& entry : table) {
      const Provenance& own = entry.value.provenance;
      whole.include(with_refs ? own
                              : Provenance{.is_broken = own.is_broken,
                                           .digest = own.digest.then(entry.name.text),
                                           .is_animated = own.is_animated,
                                           .files = own.files});
    }
  };
  whole.include(fog.provenance);
  include_all(lights, true);
  include_all(fields, true);
  include_all(materials, false);
  include_all(objects, false);
  for_each_material(*this, [&](const MaterialSettings& material) {
    const auto* alpha = std::get_if<ScalarMap>(&material.alpha);
    if (may_turn_light(material)) {
      whole.include(material.provenance);
    } else if (alpha && alpha->bake) {
      whole.refs.push_back(*alpha->bake);
    }
  });
  const std::array numbers{double(render.specular_bounces), double(render.photons),
                           render.tolerance.value_or(0), render.max_distance, double(render.max_steps)};
  whole.digest = whole.digest.then(bytes_of(numbers));
  return whole;
}

bool SceneSnapshot::has_alpha() const {
  return render.transparent ||
         std::ranges::any_of(objects, [](const auto& object) { return object.value.holdout; });
}

void SceneSnapshot::describe(Keys& keys) {
  keys.add("version", version, "Of the scene format.").within(1, 1e9);
  keys.add_slot("$schema", {}, "Where an editor finds the schema of a JSON scene; it has no other effect.");
  keys.add_slot("include", {}, "Files to merge underneath this one, mapping by mapping; lists are replaced.");
  keys.add_slot("vars", {}, "Variables and their values, for use as `$name`, `${name}` or `${name:02}`.");
  keys.add("frames", frames, "Which frames to make.");
  keys.add("camera", camera, "Where the picture is taken from.");
  keys.add("render", render, "The picture's size and quality.");
  keys.add("environment", environment, "The sky.");
  keys.add("lights", lights, "Suns and lamps, by name.");
  keys.add("materials", materials, "Materials that objects share, by name.");
  keys.add("objects", objects, "What rays hit, by name.");
  keys.add("fields", fields, "What bends rays, by name.");
  keys.add("bakes", bakes, "Grids computed before the picture, by name.");
  keys.add("fog", fog, "Fog, smoke and flame.");
  keys.add("outputs", outputs, "The files to write.")
      .by_default("$scene.exr and $scene.png; with bakes and no camera, NAME.exr for each bake");
}

}  // namespace fieldbake

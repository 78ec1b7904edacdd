#include "scene/snapshot.h"

#include "schema/keys.h"

namespace fieldbake {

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

#include "pipeline/warnings.h"

#include "core/callables.h"
#include "core/text.h"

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

}  // namespace

std::vector<Diagnostic> warnings_about(const SceneSnapshot& scene) {
  std::vector<Diagnostic> warnings;
  const SourceLocation& top = scene.provenance.location;
  if (top.source && trim(top.source->text).empty()) warnings.push_back({{}, "this file is empty"});

  const auto look_at = [&](const MaterialSettings& material) {
    if (!reflects_more_than_all(material)) return;
    warnings.push_back({material.provenance.location,
                        "this 'color' is above 1, so it gives back more light than it gets; for 0 to 255, "
                        "write \"#rrggbb\""});
  };
  for (const auto& material : scene.materials) look_at(material.value);
  for (const auto& [name, object] : scene.objects) {
    if (const auto* own = object.material ? std::get_if<MaterialSettings>(&*object.material) : nullptr)
      look_at(*own);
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

}  // namespace fieldbake

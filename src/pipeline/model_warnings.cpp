#include "pipeline/model_warnings.h"

#include <fmt/core.h>

#include <map>

#include "geometry/posed_model.h"
#include "pipeline/staging.h"

namespace fieldbake {
namespace {

class Omissions {
 public:
  Omissions(const SceneSnapshot& scene, const ObjectSettings& object, const Assets& assets,
            std::vector<Diagnostic>& warnings)
      : scene_(scene),
        object_(object),
        shape_(std::get<MeshShape>(object.shape)),
        model_(shape_, assets),
        file_(model_.file()),
        warnings_(warnings) {}

  void check_lights() const {
    const std::vector<std::string> all =
        nodes_where([](const ModelNode& node) { return node.light.has_value(); });
    if (!all.empty() && !any_use([](const MeshShape& other) { return other.lights.has_value(); }))
      warn(fmt::format("its lights ({}) are left out; take them with 'lights: true', or say 'lights: false'",
                       some_of(all)));
    if (shape_.light_scale() == 0) return;
    const std::vector<std::string> ranged =
        nodes_where([](const ModelNode& node) { return node.light && node.light->has_range; });
    if (!ranged.empty()) warn(fmt::format("the range of its lights ({}) is left out", some_of(ranged)));
  }

  void check_cameras(const Name& object_name) const {
    const std::vector<std::string> all =
        nodes_where([](const ModelNode& node) { return node.camera.has_value(); });
    if (all.empty()) return;
    const Entry<ObjectSettings>* source = camera_source(scene_);
    if (source && std::get<MeshShape>(source->value.shape).path.path == shape_.path.path) return;
    warn(fmt::format("its cameras ({}) are left out; take one with 'camera: {{from: {}}}'", some_of(all),
                     object_name.text));
  }

  void check_animations() const {
    const bool plays_all =
        shape_.animate && std::holds_alternative<bool>(*shape_.animate) && std::get<bool>(*shape_.animate);
    std::vector<std::string> unplayed;
    for (const Animation& animation : file_.animations) {
      if (std::ranges::count(model_.playing(), &animation) == 0) unplayed.push_back(animation.name);
    }
    if (unplayed.empty()) return;
    if (plays_all) {
      warn(
          fmt::format("some animations ({}) are left out, since earlier ones move the same nodes; pick one "
                      "with 'animate: NAME'",
                      some_of(unplayed)));
    } else if (!any_use([](const MeshShape& other) { return other.animate.has_value(); })) {
      warn(fmt::format(
          "its animations ({}) are left out; play them with 'animate: true', or say 'animate: false'",
          some_of(unplayed)));
    }
  }

  void check_materials() const {
    std::map<std::string, std::vector<std::string>> owners;
    for (const ModelMaterial& material : file_.materials) {
      if (object_.replacement_for(material.name)) continue;
      for (const std::string& feature : material.left_out) owners[feature].push_back(material.name);
    }
    for (const auto& [feature, names] : owners)
      warn(fmt::format("{} is left out of its materials ({}); 'materials' can replace them", feature,
                       some_of(names)));
  }

 private:
  std::vector<std::string> nodes_where(FunctionRef<bool(const ModelNode&)> holds) const {
    std::vector<std::string> names;
    for (size_t i = 0; i < file_.nodes.size(); ++i) {
      if (model_.takes(i) && holds(file_.nodes[i])) names.push_back(file_.nodes[i].name);
    }
    return names;
  }

  /// Of this file, by any object.
  bool any_use(FunctionRef<bool(const MeshShape&)> holds) const {
    return std::ranges::any_of(scene_.objects, [&](const Entry<ObjectSettings>& other) {
      const auto* shape = std::get_if<MeshShape>(&other.value.shape);
      return shape && holds(*shape) && shape->path.path == shape_.path.path;
    });
  }

  /// A sequence's are given where the scene names it, and so once for all its files.
  void warn(std::string message) const {
    const InputPath& file = shape_.path;
    warnings_.push_back(
        {file.is_sequence ? file.location : SourceLocation::of_file(file.path), std::move(message)});
  }

  const SceneSnapshot& scene_;
  const ObjectSettings& object_;
  const MeshShape& shape_;
  PosedModel model_;
  const ModelFile& file_;
  std::vector<Diagnostic>& warnings_;
};

}  // namespace

void warn_of_omissions(const SceneSnapshot& scene, const Entry<ObjectSettings>& object, const Assets& assets,
                       std::vector<Diagnostic>& warnings) {
  const Omissions omissions(scene, object.value, assets, warnings);
  omissions.check_lights();
  omissions.check_cameras(object.name);
  omissions.check_animations();
  omissions.check_materials();
}

}  // namespace fieldbake

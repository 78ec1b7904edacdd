#include "model_info.h"

#include <fmt/core.h>

#include "console.h"
#include "formats/model/merge.h"
#include "pipeline/inputs.h"
#include "pipeline/machine.h"

namespace fieldbake {
namespace {

Json json_of(const ModelFile& file, const ModelExtent& extent, const std::string& path) {
  constexpr std::array kLightTypes{"sun", "point", "spot"};
  Json nodes = Json::array(), cameras = nodes, lights = nodes, materials = nodes, animations = nodes;
  for (const ModelNode& node : file.nodes) {
    if (node.name.empty() || !node.is_shown) continue;
    const std::string parent = node.parent < 0 ? "" : file.nodes[node.parent].name;
    nodes.push_back({{"name", node.name}, {"parent", parent.empty() ? Json() : Json(parent)}});
    if (const std::optional<ModelCamera>& camera = node.camera) {
      cameras.push_back({{"name", node.name},
                         {"type", camera->is_orthographic ? "orthographic" : "perspective"},
                         {camera->is_orthographic ? "height" : "fov",
                          camera->is_orthographic ? camera->height : camera->fov}});
    }
    if (const std::optional<ModelLight>& light = node.light)
      lights.push_back({{"name", node.name},
                        {"type", kLightTypes[light->kind]},
                        {light->kind == ModelLight::kSun ? "lux" : "candelas", light->intensity}});
  }
  for (const ModelMaterial& material : file.materials) {
    if (!material.name.empty()) materials.push_back({{"name", material.name}});
  }
  for (const Animation& animation : file.animations)
    animations.push_back({{"name", animation.name}, {"start", animation.start}, {"end", animation.end}});
  const Json bounds = {{"min", fieldbake::json_of(extent.bounds.min)},
                       {"max", fieldbake::json_of(extent.bounds.max)}};
  return {{"path", path},
          {"bounds", extent.triangles > 0 ? bounds : Json()},
          {"triangles", extent.triangles},
          {"nodes", nodes},
          {"materials", materials},
          {"cameras", cameras},
          {"lights", lights},
          {"animations", animations}};
}

/// Such as "Lamp (type point, candelas 54.3)".
std::string in_words(const Json& item) {
  std::string details;
  for (const auto& [key, value] : item.items()) {
    if (key == "name" || value.is_null()) continue;
    details += fmt::format(
        "{}{} {}", details.empty() ? " (" : ", ", key,
        value.is_number() ? fmt::format("{:.6g}", value.get<double>()) : value.get<std::string>());
  }
  return item["name"].get<std::string>() + details + (details.empty() ? "" : ")");
}

void print_model(const Json& model, const ModelExtent& extent) {
  const auto point = [](Vec3 p) { return fmt::format("[{:.9g}, {:.9g}, {:.9g}]", p.x, p.y, p.z); };
  print_line(model["path"].get<std::string>());
  print_row("bounds",
            extent.triangles > 0 ? point(extent.bounds.min) + " to " + point(extent.bounds.max) : "none");
  print_row("triangles", std::to_string(extent.triangles));
  for (const char* list : {"nodes", "materials", "cameras", "lights", "animations"}) {
    const Json& items = model[list];
    if (items.empty()) print_row(list, "none");
    for (size_t i = 0; i < items.size(); ++i) print_row(i == 0 ? list : "", in_words(items[i]));
  }
}

}  // namespace

std::shared_ptr<const ModelFile> read_model(const std::filesystem::path& path) {
  Inputs inputs(std::make_shared<InputStore>(usable_memory()));
  std::shared_ptr<const ModelFile> file = inputs.model({path});
  for (const Diagnostic& warning : inputs.warnings()) print_message(warning, "warning");
  return file;
}

Json describe_model(const std::string& path) {
  const std::shared_ptr<const ModelFile> file = read_model(path);
  try {
    const ModelExtent extent = measure_model(*file, pose_nodes(*file, {}, 0), {usable_memory()});
    Json model = json_of(*file, extent, path);
    print_model(model, extent);
    return model;
  } catch (...) {
    throw current_error().at(SourceLocation::of_file(path));
  }
}

}  // namespace fieldbake

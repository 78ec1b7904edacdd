#include "formats/model/obj_materials.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/model/model_parts.h"

namespace fieldbake {
namespace {

double number_within(Statement& statement, double most) {
  const double number = statement.number();
  if (!std::isfinite(number)) throw bad_input(fmt::format("'{}' needs finite numbers", statement.keyword));
  return std::clamp(number, 0.0, most);
}

/// One number stands for grey.
Color color_within(Statement& statement, double most) {
  const double red = number_within(statement, most);
  if (!statement.has_word()) return Color(red);
  return {red, number_within(statement, most), number_within(statement, most)};
}

}  // namespace

void ObjMaterials::add_libraries(const std::string& names) {
  // Spaces both separate names and stand inside them, so a name runs to its extension.
  for (std::string_view rest = names; !rest.empty();) {
    const size_t end = std::min(lowercase(rest).find(".mtl "), rest.size()) + 4;
    add_library(std::string(rest.substr(0, end)));
    rest = trim(rest.substr(std::min(end, rest.size())));
  }
}

void ObjMaterials::add_library(std::string name) {
  std::ranges::replace(name, '\\', '/');
  if (!libraries_.insert(name).second) return;
  std::string bytes;
  try {
    bytes = read_beside(folder_, name, read_);
  } catch (const Error& error) {
    model_.warnings.push_back(
        fmt::format("the materials of '{}' are left out: {}", name, error.diagnostics()[0].message));
    lacks_library_ = true;
  }

  Definition* current = nullptr;
  for_each_statement(folder_ / name, bytes, [&](Statement statement) {
    const std::string keyword = lowercase(statement.keyword);
    if (keyword == "newmtl") current = &(definitions_[statement.name()] = {});
    if (!current) return;
    ModelMaterial& material = current->material;
    const bool is_spectral =
        trim(statement.rest).starts_with("spectral") || trim(statement.rest).starts_with("xyz");
    if (keyword == "kd" && !is_spectral) {
      material.color = color_within(statement, 1);
      current->has_color = largest(material.color) > 0;
    } else if (keyword == "ke" && !is_spectral) {
      material.emission = color_within(statement, kLargestModelNumber);
    } else if (keyword == "pm" || keyword == "pr") {
      (keyword == "pm" ? material.metallic : material.roughness) = number_within(statement, 1);
      material.is_diffuse = false;
    } else if (keyword == "map_kd") {
      read_texture_options(statement, *current);
      if (!statement.name().empty())
        current->texture = std::filesystem::path(name).parent_path() / statement.name();
    }
  });
}

void ObjMaterials::read_texture_options(Statement& statement, Definition& definition) {
  const auto read_vector = [&](Vec3& vector) {
    for (int i = 0; i < 3 && statement.has_number(); ++i) vector[i] = statement.number();
  };
  while (trim(statement.rest).starts_with('-')) {
    const std::string_view option = statement.word();
    if (option == "-clamp") {
      definition.material.wrap.fill(statement.word() == "on" ? Wrap::kClamp : Wrap::kRepeat);
    } else if (statement.has_number()) {
      Vec3 unused;
      read_vector(option == "-s"   ? definition.use.uv_scale
                  : option == "-o" ? definition.use.uv_offset
                                   : unused);
    } else {
      statement.word();
    }
  }
}

ObjMaterial ObjMaterials::use(const std::string& name) {
  const auto [entry, is_new] = used_.try_emplace(name);
  if (!is_new) return entry->second;
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) {
    if (!lacks_library_) model_.warnings.push_back(fmt::format("no MTL file defines material '{}'", name));
    return {};
  }

  Definition& definition = found->second;
  if (const std::string& file = definition.texture; !file.empty()) {
    const auto read = [&] { return read_beside(folder_, file, read_); };
    if (!textures_.contains(file)) textures_[file] = load_texture(file, read, Exif::kHeeded, memory_, model_);
    definition.material.texture = textures_[file];
    // Maya writes a black Kd beside a texture, and Blender none: both mean the texture as it is.
    if (!definition.has_color) definition.material.color = textures_[file] ? Color(1) : ModelMaterial{}.color;
  }
  definition.use.index = model_.materials.size();
  model_.materials.push_back(definition.material);
  return entry->second = definition.use;
}

}  // namespace fieldbake

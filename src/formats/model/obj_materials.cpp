#include "formats/model/obj_materials.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"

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

/// For statements that matter too little to refuse a model over. 0 unless it is a number from 0 to 1.
double share_or_zero(Statement statement) {
  const double number = statement.try_number().value_or(0);
  return number > 0 ? std::min(number, 1.0) : 0;
}

/// Reads the options, and leaves the file's name.
MtlMap read_map_options(Statement& statement) {
  MtlMap map;
  Vec3 scale{1, 1, 1}, offset, strength{1}, unused;
  while (trim(statement.rest).starts_with('-')) {
    const std::string_view option = statement.word();
    if (statement.has_number()) {
      Vec3& numbers = option == "-s" ? scale : option == "-o" ? offset : option == "-bm" ? strength : unused;
      for (int i = 0; i < 3 && statement.has_number(); ++i) numbers[i] = statement.number();
      continue;
    }
    const std::string_view word = statement.word();
    if (option == "-clamp") map.wrap = word == "on" ? Wrap::kClamp : Wrap::kRepeat;
    if (const size_t channel = std::string_view("rgbm").find(word);
        option == "-imfchan" && channel != word.npos)
      map.channel = int(channel);
  }
  // An OBJ's V runs up.
  map.mapping.transform = {{{{scale.x, 0, offset.x}, {0, scale.y, 1 - scale.y - offset.y}, {0, 0, 1}}}};
  if (std::abs(strength.x) <= 100) map.bump_strength = strength.x;
  return map;
}

void read_factor(const std::string& keyword, Statement statement, MtlDefinition& definition) {
  ModelMaterial& material = definition.material;
  if (trim(statement.rest).starts_with("spectral") || trim(statement.rest).starts_with("xyz")) {
    material.left_out.insert("a spectral or XYZ colour");
  } else if (keyword == "kd") {
    material.color = color_within(statement, 1);
    definition.has_color = largest(material.color) > 0;
  } else if (keyword == "ke") {
    material.emission = color_within(statement, kLargestModelNumber);
  } else if (keyword == "pm" || keyword == "pr") {
    (keyword == "pm" ? material.metallic : material.roughness) = number_within(statement, 1);
    material.kind = ModelMaterial::kMetallicRoughness;
  } else if (keyword == "d" && statement.has_number()) {
    material.alpha = share_or_zero(statement);
    definition.has_dissolve = true;
  } else if (keyword == "tr" && !definition.has_dissolve && share_or_zero(statement) < 1) {
    material.alpha = 1 - share_or_zero(statement);  // some exporters mean opaque by 1
  } else if ((keyword == "ks" || keyword == "pc" || keyword == "ps") && share_or_zero(statement) > 0) {
    material.left_out.emplace(statement.keyword);
  }
}

/// Exporters write both heights and normals as `bump`, and heights are grey.
bool is_grey(const Image& image) {
  for (size_t at = 0; image.channels >= 3 && at < image.sample_count(); at += image.channels) {
    if (std::abs(image[at] - image[at + 2]) > 0.1F) return false;
  }
  return true;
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
    file_.warnings.push_back(
        fmt::format("the materials of '{}' are left out: {}", name, error.diagnostics()[0].message));
    lacks_library_ = true;
  }

  MtlDefinition* current = nullptr;
  for_each_statement(folder_ / name, bytes, [&](Statement statement) {
    const std::string keyword = lowercase(statement.keyword);
    if (keyword == "newmtl") current = &(definitions_[statement.name()] = {{statement.name()}});
    if (!current) return;
    const bool is_map = keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" ||
                        keyword == "disp" || keyword == "decal" || keyword == "refl";
    if (!is_map) return read_factor(keyword, statement, *current);
    MtlMap map = read_map_options(statement);
    if (statement.name().empty()) return;
    map.file = std::filesystem::path(name).parent_path() / statement.name();
    current->maps[keyword] = map;
  });
}

ModelTexture ObjMaterials::texture_of(const MtlMap& map, MaterialUse& use) {
  const auto read = [&] { return read_beside(folder_, map.file, read_); };
  if (!textures_.contains(map.file))
    textures_[map.file] = load_texture(map.file, read, Exif::kHeeded, memory_, file_);
  return {.image = textures_[map.file],
          .wrap = {map.wrap, map.wrap},
          .uv_set = use.set_for(map.mapping),
          .channel = map.channel.value_or(0)};
}

/// Maya writes a black factor beside a texture, and Blender none: both mean the texture as it is.
ModelMaterial ObjMaterials::with_maps(const MtlDefinition& definition, MaterialUse& use) {
  ModelMaterial material = definition.material;
  if (definition.maps.contains("map_kd")) use.mappings = {definition.maps.at("map_kd").mapping};
  for (const auto& [keyword, map] : definition.maps) {
    if (keyword == "map_kd") {
      material.color_map = texture_of(map, use);
      if (!definition.has_color) material.color = material.color_map.image ? Color(1) : ModelMaterial{}.color;
    } else if (keyword == "map_ke") {
      material.emission_map = texture_of(map, use);
      if (material.emission == Color()) material.emission = Color(1);
      if (!material.emission_map.image) material.emission = {};
    } else if (keyword == "map_pm" || keyword == "map_pr") {
      ModelTexture& texture = keyword == "map_pm" ? material.metallic_map : material.roughness_map;
      texture = texture_of(map, use);
      if (texture.image) (keyword == "map_pm" ? material.metallic : material.roughness) = 1;
      material.kind = ModelMaterial::kMetallicRoughness;
    } else if (keyword == "map_d") {
      ModelTexture& texture = material.alpha_map = texture_of(map, use);
      if (!map.channel && texture.image && texture.image->has_alpha()) texture.channel = 3;
      if (material.alpha == 0) material.alpha = 1;
    } else if (keyword == "norm" || keyword == "map_kn" || keyword.ends_with("bump")) {
      const ModelTexture texture = texture_of(map, use);
      if (texture.image && is_grey(*texture.image)) {
        material.left_out.insert("the height map");
      } else {
        material.normal_map = texture;
        material.normal_strength = map.bump_strength;
      }
    } else {
      material.left_out.insert(keyword);
    }
  }
  if (material.kind != ModelMaterial::kDiffuse)
    material.left_out.erase("Ks");  // it has a highlight of its own
  return material;
}

MaterialUse ObjMaterials::use(const std::string& name) {
  const auto [entry, is_new] = used_.try_emplace(name);
  if (!is_new) return entry->second;
  // One that is not defined still has its name, by which a scene can replace it.
  const auto [found, is_undefined] = definitions_.try_emplace(name, MtlDefinition{file_.materials.front()});
  found->second.material.name = name;
  if (is_undefined && !lacks_library_)
    file_.warnings.push_back(fmt::format("no MTL file defines material '{}'", name));
  entry->second.index = file_.materials.size();
  file_.materials.push_back(with_maps(found->second, entry->second));
  return entry->second;
}

}  // namespace fieldbake

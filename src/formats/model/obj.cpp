#include "formats/model/obj.h"

#include <fmt/core.h>

#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "formats/model/model_parts.h"
#include "formats/model/obj_materials.h"

namespace fieldbake {
namespace {

/// Positions, UVs or normals, as faces refer to them.
struct Numbering {
  const char* noun;
  int64_t total = 0;   ///< in the file
  int64_t so_far = 0;  ///< above the current line: negative indices count back from here

  /// From 1, or 0 for an index that is left out.
  uint32_t resolve(std::string_view text) const {
    if (text.empty()) return 0;
    if (text.starts_with('+')) text.remove_prefix(1);
    int64_t index = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
    if (error != std::errc() || end != text.data() + text.size()) {
      throw bad_input(fmt::format("'{}' is not a {} index", decode_text(text.substr(0, 40)), noun));
    }
    if (index == 0 || index > total || index < -so_far) {
      throw bad_input(fmt::format("{} index {} is out of range: there are {}, counted from 1", noun, index,
                                  index < 0 ? so_far : total));
    }
    return index < 0 ? so_far + index + 1 : index;
  }
};

/// Vertices and libraries are read in a first pass, since faces may come before what they refer to.
class ObjReader {
 public:
  ObjReader(const std::filesystem::path& path, FileReader read, MemoryLimit memory, Model& model)
      : model_(model), materials_(path.parent_path(), read, memory, model) {}

  void read_definition(Statement statement) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "v") {
      model_.positions.push_back(
          checked_position({statement.number(), statement.number(), statement.number()}));
      ++positions_.total;
    } else if (keyword == "vt") {
      if (uvs_.total++ == 0) model_.uvs.emplace_back();  // for the corners that have none
      const double u = statement.number();
      model_.uvs.push_back(finite_uv(u, 1 - (statement.has_word() ? statement.number() : 0)));
    } else if (keyword == "vn") {
      if (normals_.total++ == 0) model_.normals.emplace_back();
      model_.normals.push_back(unit_normal({statement.number(), statement.number(), statement.number()}));
    } else if (keyword == "mtllib") {
      materials_.add_libraries(statement.name());
    } else if (keyword == "surf") {
      throw bad_input("free-form surfaces are not supported; export them as polygons");
    }
  }

  void read_use(Statement statement) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "f") return read_face(statement);
    if (keyword == "v") ++positions_.so_far;
    if (keyword == "vt") ++uvs_.so_far;
    if (keyword == "vn") ++normals_.so_far;
    if (keyword == "usemtl") material_ = materials_.use(statement.name());
  }

 private:
  struct Corner {
    uint32_t position, uv, normal;
  };

  /// `v`, `v/vt`, `v//vn` or `v/vt/vn`. Some exporters number UVs or normals that they did not write.
  Corner read_corner(std::string_view word) {
    const auto take = [&] {
      const std::string_view index(word.begin(), std::ranges::find(word, '/'));
      word.remove_prefix(std::min(index.size() + 1, word.size()));
      return index;
    };
    const std::string_view position = take(), uv = take();
    if (position.empty()) throw bad_input("a face's corner has no vertex index");
    return {positions_.resolve(position) - 1, uvs_.total > 0 ? placed_uv(uvs_.resolve(uv)) : 0,
            normals_.total > 0 ? normals_.resolve(word) : 0};
  }

  uint32_t placed_uv(uint32_t index) {
    const Vec3 scale = material_.uv_scale, offset = material_.uv_offset;
    if (scale == Vec3::all(1) && offset == Vec3{}) return index;
    const auto [u, v] = model_.uvs[index];
    model_.uvs.push_back(finite_uv(u * scale.x + offset.x, 1 - ((1 - v) * scale.y + offset.y)));
    return model_.uvs.size() - 1;
  }

  void read_face(Statement statement) {
    face_.clear();
    outline_.clear();
    for (std::string_view word = statement.word(); !word.empty(); word = statement.word()) {
      face_.push_back(read_corner(word));
      outline_.push_back(to_vec3(model_.positions[face_.back().position]));
    }
    triangulate(outline_, [&](Corners corners) {
      const Corner a = face_[corners[0]], b = face_[corners[1]], c = face_[corners[2]];
      if (!add_triangle(model_, {a.position, b.position, c.position}, material_.index)) return;
      if (uvs_.total > 0) model_.uv_corners.push_back({a.uv, b.uv, c.uv});
      if (normals_.total > 0) model_.normal_corners.push_back({a.normal, b.normal, c.normal});
    });
  }

  Model& model_;
  ObjMaterials materials_;
  ObjMaterial material_;
  Numbering positions_{"vertex"}, uvs_{"UV"}, normals_{"normal"};
  std::vector<Corner> face_;
  std::vector<Vec3> outline_;
};

}  // namespace

Model decode_obj(const std::filesystem::path& path, FileReader read, MemoryLimit memory) {
  const std::string bytes = read(path);
  Model model;
  ObjReader reader(path, read, memory, model);
  for_each_statement(path, bytes, [&](Statement statement) { reader.read_definition(statement); });
  for_each_statement(path, bytes, [&](Statement statement) { reader.read_use(statement); });
  return model;
}

}  // namespace fieldbake

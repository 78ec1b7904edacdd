#include "formats/model/obj.h"

#include <fmt/core.h>

#include <charconv>
#include <map>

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

/// That many numbers, or nothing if there are fewer. Old runtimes print NaN as -1.#IND, which ends them too.
std::optional<Vec3> read_numbers(Statement& statement, int count) {
  Vec3 numbers;
  for (int i = 0; i < count; ++i) {
    const std::optional<double> number = statement.try_number();
    if (!number || statement.rest.starts_with("#IN") || statement.rest.starts_with("#QNAN")) return {};
    numbers[i] = *number;
  }
  return std::isfinite(dot(numbers, numbers)) ? std::optional(numbers) : std::nullopt;
}

/// Vertex colours are sRGB, from 0 to 1 or to 255.
std::vector<std::array<float, 4>> linear_colors(const std::vector<Float3>& stored) {
  const bool are_bytes =
      std::ranges::any_of(stored, [](const Float3& color) { return largest(widen(color)) > 2; });
  const auto linear = [&](double value) {
    return float(linear_from_srgb(std::clamp(value / (are_bytes ? 255 : 1), 0.0, 1.0)));
  };
  std::vector<std::array<float, 4>> colors;
  colors.reserve(stored.size());
  for (const auto& [red, green, blue] : stored)
    colors.push_back({linear(red), linear(green), linear(blue), 1});
  return colors;
}

/// Vertices and libraries are read in a first pass, since faces may come before what they refer to.
class ObjReader {
 public:
  ObjReader(const std::filesystem::path& path, FileReader read, MemoryLimit memory)
      : path_(path), materials_(path.parent_path(), read, memory, file_) {}

  ModelFile read(std::string_view bytes) {
    for_each_statement(path_, bytes, [&](Statement statement) { read_definition(statement); });
    finish_vertices();
    for_each_statement(path_, bytes, [&](Statement statement) { read_use(statement); });
    if (!unreadable_.empty() && model_.triangles.empty()) throw Error(unreadable_.begin()->second);
    warn_of(unreadable_.size(), "vertices cannot be read, but no face uses those");
    warn_of(bad_corners_, "normals and UVs cannot be read, and are left out");
    if (has_lines_) file_.warnings.emplace_back(kPointsAndLines);

    for (std::vector<Uv>& set : model_.uv_sets) set.resize(model_.uv_sets.front().size());
    file_.meshes.push_back({std::make_shared<const Model>(std::move(model_)), std::move(runs_)});
    return std::move(file_);
  }

 private:
  struct Corner {
    uint32_t position, uv, normal;
  };

  void read_definition(Statement statement) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "v") {
      read_vertex(statement);
    } else if (keyword == "vt") {
      if (uvs_.total++ == 0) model_.uv_sets = {{Uv{}}};  // for the corners that have none
      const double u = read_corner_numbers(statement, 1).x;
      model_.uv_sets[0].push_back(
          finite_uv(u, 1 - (statement.has_word() ? read_corner_numbers(statement, 1).x : 0)));
    } else if (keyword == "vn") {
      if (normals_.total++ == 0) model_.normals.emplace_back();
      model_.normals.push_back(unit_normal(read_corner_numbers(statement, 3)));
    } else if (keyword == "mtllib") {
      materials_.add_libraries(statement.name());
    } else if (keyword == "surf") {
      throw bad_input("free-form surfaces are not supported; export them as polygons");
    }
  }

  /// A few that cannot be read do no harm, unless a face uses them.
  void read_vertex(Statement statement) {
    constexpr size_t kMostUnreadable = 100;
    try {
      vertices_.push_back(checked_position({statement.number(), statement.number(), statement.number()}));
      if (const std::optional<Vec3> color = read_numbers(statement, 3))
        colors_.push_back(narrow(min(*color, Vec3::all(255))));
    } catch (const Error& error) {
      unreadable_.emplace(positions_.total,
                          error.at({SourceLocation::of_file(path_).source, statement.line, 1}));
      if (unreadable_.size() > kMostUnreadable) throw Error(unreadable_.begin()->second);
      vertices_.push_back(vertices_.empty() ? Vec3{} : vertices_.back());
    }
    ++positions_.total;
  }

  Vec3 read_corner_numbers(Statement& statement, int count) {
    const std::optional<Vec3> numbers = read_numbers(statement, count);
    if (!numbers) ++bad_corners_;
    return numbers.value_or(Vec3{});
  }

  void finish_vertices() {
    set_positions(model_, std::exchange(vertices_, {}));
    if (colors_.size() == model_.positions.size()) {
      model_.colors = linear_colors(colors_);
      file_.materials.front().color = Color(1);
    } else {
      warn_of(colors_.size(), "vertices have colours, which are left out since the others have none");
    }
  }

  void read_use(Statement statement) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "f") return read_face(statement);
    if (keyword == "v") ++positions_.so_far;
    if (keyword == "vt") ++uvs_.so_far;
    if (keyword == "vn") ++normals_.so_far;
    if (keyword == "usemtl") material_ = materials_.use(statement.name());
    if (keyword == "o") object_ = start_node(statement.name(), 0);
    if (keyword == "g") start_node(statement.name(), object_);
    has_lines_ |= keyword == "l" || keyword == "p";
  }

  /// Objects lie under the root, and groups under their objects. Returns the node.
  int start_node(const std::string& name, int parent) {
    const auto [known, is_new] =
        nodes_.try_emplace({parent, name}, name.empty() ? parent : int(file_.nodes.size()));
    if (is_new && !name.empty()) file_.nodes.push_back({name, parent});
    runs_.push_back({uint32_t(model_.triangles.size()), known->second});
    return known->second;
  }

  void warn_of(size_t count, std::string_view what) {
    if (count > 0) file_.warnings.push_back(fmt::format("{} of its {}", count, what));
  }

  /// `v`, `v/vt`, `v//vn` or `v/vt/vn`. Some exporters number UVs or normals that they did not write.
  Corner read_corner(std::string_view word) {
    const auto take = [&] {
      const std::string_view index(word.begin(), std::ranges::find(word, '/'));
      word.remove_prefix(std::min(index.size() + 1, word.size()));
      return index;
    };
    const std::string_view position = take(), uv = take();
    if (position.empty()) throw bad_input("a face's corner has no vertex index");
    const uint32_t vertex = positions_.resolve(position) - 1;
    if (unreadable_.contains(vertex)) throw Error(unreadable_.at(vertex));
    return {vertex, uvs_.total > 0 ? placed_uv(uvs_.resolve(uv)) : 0,
            normals_.total > 0 ? normals_.resolve(word) : 0};
  }

  uint32_t placed_uv(uint32_t index) {
    const std::vector<UvMapping>& mappings = material_.mappings;
    if (mappings.size() == 1 && mappings[0] == UvMapping{}) return index;
    const auto [u, v] = model_.uv_sets[0][index];
    const size_t placed = model_.uv_sets[0].size();
    model_.uv_sets.resize(std::max(model_.uv_sets.size(), mappings.size()));
    for (size_t set = 0; set < mappings.size(); ++set) {
      model_.uv_sets[set].resize(placed);
      model_.uv_sets[set].push_back(mappings[set](u, v));
    }
    return placed;
  }

  void read_face(Statement statement) {
    face_.clear();
    outline_.clear();
    for (std::string_view word = statement.word(); !word.empty(); word = statement.word()) {
      face_.push_back(read_corner(word));
      outline_.push_back(widen(model_.positions[face_.back().position]));
    }
    triangulate(outline_, [&](Corners corners) {
      const Corner a = face_[corners[0]], b = face_[corners[1]], c = face_[corners[2]];
      if (!add_triangle(model_, {a.position, b.position, c.position}, material_.index)) return;
      if (uvs_.total > 0) model_.uv_corners.push_back({a.uv, b.uv, c.uv});
      if (normals_.total > 0) model_.normal_corners.push_back({a.normal, b.normal, c.normal});
    });
  }

  const std::filesystem::path& path_;
  ModelFile file_{.nodes = {{.mesh = 0}}};
  Model model_;
  ObjMaterials materials_;
  MaterialUse material_;
  Numbering positions_{"vertex"}, uvs_{"UV"}, normals_{"normal"};
  std::vector<Vec3> vertices_;
  std::vector<Float3> colors_;
  std::map<uint32_t, Error> unreadable_;  ///< by vertex
  size_t bad_corners_ = 0;
  bool has_lines_ = false;
  std::map<std::pair<int, std::string>, int> nodes_;  ///< by parent and name
  std::vector<ModelMesh::Run> runs_{{0, 0}};
  int object_ = 0;
  std::vector<Corner> face_;
  std::vector<Vec3> outline_;
};

}  // namespace

ModelFile decode_obj(const std::filesystem::path& path, FileReader read, MemoryLimit memory) {
  return ObjReader(path, read, memory).read(read(path));
}

}  // namespace fieldbake

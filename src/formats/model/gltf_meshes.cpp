#include "formats/model/gltf_meshes.h"

namespace fieldbake {
namespace {

using Attributes = std::map<std::string, int>;
using Float4 = std::array<float, 4>;

int accessor_of(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? -1 : found->second;
}

Vec3 vector_of(const double* numbers) { return {numbers[0], numbers[1], numbers[2]}; }
Float3 finite_or_zero(Vec3 v) { return dot(v, v) < square(kLargestModelNumber) ? narrow(v) : Float3{}; }
/// NaN becomes 0.
float within(double number, double most) { return number > 0 ? float(std::min(number, most)) : 0; }

class MeshReader {
 public:
  MeshReader(const GltfDocument& document, MemoryLimit& memory, size_t vertices)
      : document_(document), memory_(memory), vertices_(vertices) {}

  void add(const tinygltf::Primitive& primitive, GltfMaterials& materials) {
    const Attributes& attributes = primitive.attributes;
    const MaterialUse& material = materials.use(primitive.material, attributes.contains("COLOR_0"));
    first_ += std::exchange(count_, document_.accessors[attributes.at("POSITION")].count);
    read(attributes, "POSITION", 3, model_.positions,
         [](const double* p) { return narrow(checked_position(vector_of(p))); });
    read(attributes, "NORMAL", 3, model_.normals,
         [](const double* n) { return finite_or_zero(vector_of(n)); });
    read_uvs(attributes, material);
    read_colors(attributes);
    // A mapping that turns or flips the image leaves the file's tangents behind.
    const auto keeps_axes = [](const UvMapping& mapping) {
      const auto& [u, v, one] = mapping.transform.rows;
      return u.x > 0 && v.y > 0 && u.y == 0 && v.x == 0;
    };
    if (std::ranges::all_of(material.mappings, keeps_axes)) read_tangents(attributes);
    read_influences(attributes);
    read_targets(primitive.targets);
    add_faces(primitive, material.index);
  }

  ModelMesh finish() {
    mesh_.model = std::make_shared<const Model>(std::move(model_));
    return std::move(mesh_);
  }

 private:
  /// Calls `visit(vertex, its numbers)` for the current primitive.
  template <class Visit>
  void visit_attribute(const Attributes& attributes, const std::string& name, int width,
                       const Visit& visit) const {
    const std::vector<double> numbers = read_accessor(document_, accessor_of(attributes, name), width);
    if (numbers.size() != count_ * width)
      throw bad_input(
          fmt::format("a mesh has {} positions but {} of {}", count_, numbers.size() / width, name));
    for (size_t i = 0; i < count_; ++i) visit(first_ + i, &numbers[i * width]);
  }

  /// An attribute that only some primitives have is `absent` for the others.
  template <class Value, class Convert>
  void read(const Attributes& attributes, const std::string& name, int width, std::vector<Value>& values,
            const Convert& convert, const Value& absent = {}) const {
    if (!attributes.contains(name)) return;
    values.resize(vertices_, absent);
    visit_attribute(attributes, name, width,
                    [&](size_t vertex, const double* numbers) { values[vertex] = convert(numbers); });
  }

  /// For attributes that a mesh may have any number of.
  void claim(size_t bytes_a_vertex) {
    memory_.check(double(vertices_ * bytes_a_vertex), "skins and morph targets");
    memory_.held += double(vertices_ * bytes_a_vertex);
  }

  void read_uvs(const Attributes& attributes, const MaterialUse& material) {
    for (size_t set = 0; set < material.mappings.size(); ++set) {
      const UvMapping& mapping = material.mappings[set];
      const std::string name = fmt::format("TEXCOORD_{}", mapping.set);
      while (attributes.contains(name) && model_.uv_sets.size() <= set)
        model_.uv_sets.emplace_back(vertices_);
      if (set < model_.uv_sets.size())
        read(attributes, name, 2, model_.uv_sets[set],
             [&](const double* uv) { return mapping(uv[0], uv[1]); });
    }
  }

  void read_colors(const Attributes& attributes) {
    const int accessor = accessor_of(attributes, "COLOR_0");
    if (accessor < 0) return;
    const bool has_alpha = item(document_.accessors, accessor, "accessor").type == TINYGLTF_TYPE_VEC4;
    const auto color = [&](const double* c) {
      return Float4{within(c[0], 1), within(c[1], 1), within(c[2], 1), has_alpha ? within(c[3], 1) : 1};
    };
    read(attributes, "COLOR_0", has_alpha ? 4 : 3, model_.colors, color, {1, 1, 1, 1});
  }

  void read_tangents(const Attributes& attributes) {
    if (!attributes.contains("TANGENT") || !attributes.contains("NORMAL")) return;
    model_.tangents.resize(vertices_);
    model_.bitangents.resize(vertices_);
    visit_attribute(attributes, "TANGENT", 4, [&](size_t vertex, const double* tangent) {
      model_.tangents[vertex] = unit_normal(vector_of(tangent));
      model_.bitangents[vertex] =
          unit_normal(cross(widen(model_.normals[vertex]), vector_of(tangent)) * tangent[3]);
    });
  }

  void read_influences(const Attributes& attributes) {
    for (size_t set = 0; attributes.contains(fmt::format("WEIGHTS_{}", set)); ++set) {
      if (set == mesh_.influence_sets.size()) {
        claim(sizeof(Influences));
        mesh_.influence_sets.emplace_back(vertices_);
      }
      for (const auto& [name, part] :
           {std::pair{"JOINTS", &Influences::joints}, {"WEIGHTS", &Influences::weights}}) {
        const std::string attribute = fmt::format("{}_{}", name, set);
        if (!attributes.contains(attribute)) throw bad_input("a skinned mesh has no " + attribute);
        visit_attribute(attributes, attribute, 4,
                        [&, numbers_of = part](size_t vertex, const double* numbers) {
                          for (int k = 0; k < 4; ++k)
                            (mesh_.influence_sets[set][vertex].*numbers_of)[k] = within(numbers[k], 1e9);
                        });
      }
    }
  }

  void read_targets(const std::vector<Attributes>& targets) {
    const auto offset = [](const double* numbers) { return finite_or_zero(vector_of(numbers)); };
    for (size_t i = 0; i < targets.size(); ++i) {
      if (i == mesh_.targets.size()) {
        claim(2 * sizeof(Float3));
        mesh_.targets.emplace_back();
      }
      read(targets[i], "POSITION", 3, mesh_.targets[i].positions, offset);
      read(targets[i], "NORMAL", 3, mesh_.targets[i].normals, offset);
    }
  }

  void add_faces(const tinygltf::Primitive& primitive, uint32_t material) {
    const bool indexed = primitive.indices >= 0;
    const std::vector<double> indices =
        indexed ? read_accessor(document_, primitive.indices, 1) : std::vector<double>();
    const auto vertex = [&](size_t i) {
      const double index = indexed ? indices[i] : double(i);
      if (index >= 0 && index < double(count_)) return uint32_t(first_ + size_t(index));
      throw bad_input(fmt::format("vertex index {} is out of range: the mesh has {}", index, count_));
    };
    const size_t corners = indexed ? indices.size() : count_;
    const bool is_strip = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP,
               is_fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
    const size_t step = is_strip || is_fan ? 1 : 3;
    if (corners % step != 0) throw bad_input(fmt::format("{} corners do not make whole triangles", corners));
    for (size_t i = 0; i + 2 < corners; i += step) {
      Corners triangle{vertex(is_fan ? 0 : i), vertex(i + 1), vertex(i + 2)};
      if (is_strip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
      model_.triangles.push_back(triangle);
      model_.triangle_materials.push_back(material);
    }
  }

  const GltfDocument& document_;
  MemoryLimit& memory_;
  size_t vertices_;               ///< of all primitives
  size_t first_ = 0, count_ = 0;  ///< the current primitive's
  Model model_;
  ModelMesh mesh_;
};

}  // namespace

bool has_faces(const tinygltf::Primitive& primitive) {
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

ModelMesh read_gltf_mesh(const GltfDocument& document, const tinygltf::Mesh& mesh, GltfMaterials& materials,
                         MemoryLimit& memory) {
  double vertices = 0, corners = 0;
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (!has_faces(primitive)) continue;
    const int positions = primitive.attributes.at("POSITION");
    vertices += double(element_count(document, positions));
    corners += double(element_count(document, primitive.indices < 0 ? positions : primitive.indices));
  }
  memory.held += check_mesh_size(vertices, corners / 3, memory);
  MeshReader reader(document, memory, size_t(vertices));
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (has_faces(primitive)) reader.add(primitive, materials);
  }
  return reader.finish();
}

}  // namespace fieldbake

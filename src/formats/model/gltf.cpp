#include "formats/model/gltf.h"

#include <numeric>

#include "formats/model/gltf_materials.h"
#include "formats/model/model_parts.h"

namespace fieldbake {
namespace {

struct Affine {
  Mat3 linear;
  Vec3 offset;

  Vec3 operator()(Vec3 p) const { return linear * p + offset; }
  Affine operator*(const Affine& inner) const { return {linear * inner.linear, (*this)(inner.offset)}; }
};

Vec3 vector_at(const std::vector<double>& numbers, size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

/// Of a quaternion (x, y, z, w) of any length.
Mat3 rotation_of(const std::vector<double>& quaternion) {
  const Vec3 axis = vector_at(quaternion, 0);
  const double w = quaternion[3], norm = dot(axis, axis) + w * w;
  if (norm == 0) return {};
  Mat3 images;
  for (Vec3& v : images.rows) v += cross(axis, cross(axis, v) + w * v) * (2 / norm);
  return transpose(images);
}

Affine parent_from_node(const tinygltf::Node& node) {
  const auto has = [](const std::vector<double>& numbers, size_t count, const char* name) {
    if (numbers.empty() || numbers.size() == count) return !numbers.empty();
    throw bad_input(fmt::format("a node's {} needs {} numbers", name, count));
  };
  if (const std::vector<double>& m = node.matrix; has(m, 16, "matrix")) {
    return {transpose({{vector_at(m, 0), vector_at(m, 4), vector_at(m, 8)}}), vector_at(m, 12)};
  }
  Affine affine;
  if (has(node.scale, 3, "scale")) affine.linear = Mat3::diagonal(vector_at(node.scale, 0));
  if (has(node.rotation, 4, "rotation")) affine.linear = rotation_of(node.rotation) * affine.linear;
  if (has(node.translation, 3, "translation")) affine.offset = vector_at(node.translation, 0);
  return affine;
}

/// The default scene's, or else the first scene's, or else every node without a parent.
std::vector<int> root_nodes(const GltfDocument& document) {
  if (!document.scenes.empty())
    return item(document.scenes, std::max(document.defaultScene, 0), "scene").nodes;
  std::vector<int> roots(document.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : document.nodes) {
    for (const int child : node.children) {
      if (size_t(child) < roots.size()) roots[child] = -1;
    }
  }
  std::erase(roots, -1);
  return roots;
}

struct Instance {
  const tinygltf::Primitive* primitive;
  Affine model_from_mesh;
};

int attribute_of(const tinygltf::Primitive& primitive, const std::string& name) {
  const auto found = primitive.attributes.find(name);
  return found == primitive.attributes.end() ? -1 : found->second;
}

/// Every primitive with faces that the scene shows. Throws if together they would be too large.
std::vector<Instance> find_instances(const GltfDocument& document, const MemoryLimit& memory) {
  std::vector<Instance> instances;
  double vertices = 0, corners = 0;
  const auto add_mesh = [&](const tinygltf::Mesh& mesh, const Affine& model_from_mesh) {
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      const int positions = attribute_of(primitive, "POSITION");
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || positions < 0) continue;
      vertices += item(document.accessors, positions, "accessor").count;
      corners +=
          item(document.accessors, primitive.indices < 0 ? positions : primitive.indices, "accessor").count;
      if (std::max(vertices, corners / 3) > kMostGltfElements) {
        throw bad_input("the model is over the limit of 2^28 vertices or triangles");
      }
      instances.push_back({&primitive, model_from_mesh});
    }
  };

  std::vector<std::pair<int, Affine>> queue;
  for (const int root : root_nodes(document)) queue.emplace_back(root, Affine{});
  std::vector<bool> seen(document.nodes.size());
  for (size_t next = 0; next < queue.size(); ++next) {
    const auto [index, model_from_parent] = queue[next];
    const tinygltf::Node& node = item(document.nodes, index, "node");
    if (seen[index]) throw bad_input(fmt::format("node {} has two parents, or is its own ancestor", index));
    seen[index] = true;
    const Affine model_from_node = model_from_parent * parent_from_node(node);
    if (node.mesh >= 0) add_mesh(item(document.meshes, node.mesh, "mesh"), model_from_node);
    for (const int child : node.children) queue.emplace_back(child, model_from_node);
  }
  constexpr double kVertexBytes = 8 * sizeof(float),
                   kTriangleBytes = 4 * sizeof(uint32_t);  // as Model has them
  memory.check(vertices * kVertexBytes + corners / 3 * kTriangleBytes,
               fmt::format("{:.0f} vertices", vertices));
  return instances;
}

class MeshBuilder {
 public:
  MeshBuilder(const GltfDocument& document, MemoryLimit memory, Model& model)
      : document_(document), model_(model), materials_(document, memory, model) {}

  void add(const Instance& instance) {
    const tinygltf::Primitive& primitive = *instance.primitive;
    const GltfMaterial material = materials_.use(std::max(primitive.material, -1));
    const auto& [x, y, z] = instance.model_from_mesh.linear.rows;
    const bool mirrored = dot(x, cross(y, z)) < 0;
    // The cofactors: the inverse transpose, times the determinant.
    const Mat3 cofactors{{cross(y, z), cross(z, x), cross(x, y)}};

    first_ = model_.positions.size();
    count_ = document_.accessors[attribute_of(primitive, "POSITION")].count;
    append(primitive, "POSITION", model_.positions,
           [&](Vec3 p) { return checked_position(instance.model_from_mesh(p)); });
    append(primitive, "NORMAL", model_.normals,
           [&](Vec3 n) { return unit_normal(cofactors * (mirrored ? -n : n)); });
    append(primitive, fmt::format("TEXCOORD_{}", material.uv_set), model_.uvs, [&](Vec3 uv) {
      const Vec3 placed = material.uv_transform * uv;
      return finite_uv(placed.x, placed.y);
    });
    add_faces(primitive, material.index, mirrored);
  }

 private:
  /// An attribute that only some primitives have is zero for the others.
  template <size_t kWidth, class Convert>
  void append(const tinygltf::Primitive& primitive, const std::string& name,
              std::vector<std::array<float, kWidth>>& values, Convert convert) {
    const int accessor = attribute_of(primitive, name);
    const std::vector<double> numbers =
        accessor < 0 ? std::vector<double>() : read_accessor(document_, accessor, kWidth);
    if (accessor >= 0 && numbers.size() != count_ * kWidth) {
      throw bad_input(
          fmt::format("a mesh has {} positions but {} of {}", count_, numbers.size() / kWidth, name));
    }
    if (accessor >= 0 || !values.empty()) values.resize(first_ + count_);
    for (size_t i = 0; i < numbers.size(); i += kWidth) {
      values[first_ + i / kWidth] =
          convert(Vec3{numbers[i], numbers[i + 1], kWidth == 3 ? numbers[i + 2] : 1});
    }
  }

  void add_faces(const tinygltf::Primitive& primitive, uint32_t material, bool mirrored) {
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
      if (mirrored != (is_strip && i % 2 == 1)) std::swap(triangle[1], triangle[2]);
      add_triangle(model_, triangle, material);
    }
  }

  const GltfDocument& document_;
  Model& model_;
  GltfMaterials materials_;
  size_t first_ = 0, count_ = 0;  ///< the current primitive's vertices
};

}  // namespace

Model decode_gltf(const std::filesystem::path& path, FileReader read, MemoryLimit memory) {
  const GltfDocument document = parse_gltf(path, read);
  Model model;
  MeshBuilder builder(document, memory, model);
  for (const Instance& instance : find_instances(document, memory)) builder.add(instance);
  if (!document.skins.empty())
    model.warnings.emplace_back("skins are not applied: the model is in its bind pose");
  if (std::ranges::count(document.extensionsUsed, "EXT_mesh_gpu_instancing") > 0) {
    model.warnings.emplace_back("EXT_mesh_gpu_instancing is not applied: each such mesh appears once");
  }
  return model;
}

}  // namespace fieldbake

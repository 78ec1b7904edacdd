#include "formats/model/model_file.h"

#include <fmt/core.h>

#include "core/buffer.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/model/gltf.h"
#include "formats/model/obj.h"

namespace fieldbake {
namespace {

template <class... Lists>
double bytes_in(const Lists&... lists) {
  return (double(bytes_of(lists).size()) + ...);
}

double memory_of(const ModelMesh& mesh) {
  const Model& model = *mesh.model;
  double bytes =
      bytes_in(model.positions, model.triangles, model.triangle_materials, model.normals,
               model.normal_corners, model.uv_corners, model.colors, model.tangents, model.bitangents);
  for (const auto& set : model.uv_sets) bytes += bytes_in(set);
  for (const auto& set : mesh.influence_sets) bytes += bytes_in(set);
  for (const MorphTarget& target : mesh.targets) bytes += bytes_in(target.positions, target.normals);
  return bytes;
}

bool shows_anything(const ModelFile& file) {
  return std::ranges::any_of(file.nodes, [&](const ModelNode& node) {
    return node.camera || node.light || (node.mesh >= 0 && !file.meshes[node.mesh].model->triangles.empty());
  });
}

}  // namespace

double ModelFile::bytes() const {
  double total = double(nodes.size() * sizeof(ModelNode));
  for (const ModelMesh& mesh : meshes) total += memory_of(mesh);
  std::set<const Image*> images{nullptr};
  for (const ModelMaterial& material : materials) {
    for (const ModelTexture* map : material.maps()) {
      if (images.insert(map->image.get()).second) total += bytes_in(map->image->bytes);
    }
  }
  return total;
}

bool is_model_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".obj" || extension == ".gltf" || extension == ".glb";
}

ModelFile decode_model(const std::filesystem::path& path, FileReader read, MemoryLimit memory) {
  const std::string extension = extension_of(path);
  try {
    if (!is_model_file(path))
      throw bad_input(fmt::format("a model must be .obj, .gltf or .glb, not '{}'", extension));
    ModelFile file = extension == ".obj" ? decode_obj(path, read, memory) : decode_gltf(path, read, memory);
    if (!shows_anything(file)) throw bad_input("the model has no faces; points and lines are not drawn");
    return file;
  } catch (const Error& error) {
    throw error.at(SourceLocation::of_file(path));
  }
}

}  // namespace fieldbake

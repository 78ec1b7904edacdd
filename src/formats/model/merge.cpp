#include "formats/model/merge.h"

#include "formats/model/model_parts.h"

namespace fieldbake {
namespace {

/// The mesh itself, if all of its runs are taken.
std::shared_ptr<const Model> select_runs(const ModelMesh& mesh, const std::vector<bool>& taken) {
  if (std::ranges::count(taken, false) == 0) return mesh.model;
  auto model = std::make_shared<Model>(*mesh.model);
  const auto thin_out = [&](auto& by_triangle) {
    size_t kept = 0;
    for (size_t i = 0, run = 0; i < by_triangle.size(); ++i) {
      while (run + 1 < mesh.runs.size() && mesh.runs[run + 1].first <= i) ++run;
      if (taken[run]) by_triangle[kept++] = by_triangle[i];
    }
    by_triangle.resize(kept);
  };
  thin_out(model->triangles);
  thin_out(model->triangle_materials);
  thin_out(model->normal_corners);
  thin_out(model->uv_corners);
  return model;
}

Vec3 morphed(Vec3 value, const ModelMesh& mesh, const PosedMesh& posed,
             std::vector<Float3> MorphTarget::*attribute, size_t vertex) {
  for (size_t i = 0; i < posed.weights.size(); ++i) {
    const std::vector<Float3>& offsets = mesh.targets[i].*attribute;
    if (posed.weights[i] != 0 && !offsets.empty()) value += widen(offsets[vertex]) * posed.weights[i];
  }
  return value;
}

/// Linear blend skinning. A vertex that no joint moves goes with its node.
Affine transform_at(const ModelMesh& mesh, const PosedMesh& posed, size_t vertex) {
  if (posed.joints.empty()) return posed.transform;
  double total = 0;
  Affine blend{Mat3::diagonal({})};
  for (const std::vector<Influences>& set : mesh.influence_sets) {
    const auto& [joints, weights] = set[vertex];
    for (size_t k = 0; k < weights.size(); ++k) {
      if (weights[k] == 0) continue;
      const Affine& joint = posed.joints[size_t(joints[k])];
      for (int row = 0; row < 3; ++row) blend.linear.rows[row] += joint.linear.rows[row] * weights[k];
      blend.offset += joint.offset * weights[k];
      total += weights[k];
    }
  }
  return total > 0 ? Affine{Mat3::diagonal(Vec3::all(1 / total))} * blend : posed.transform;
}

/// Makes room for each attribute that any of the meshes has, and returns the count of vertices.
size_t allocate(const ModelFile& file, std::span<const PosedMesh> meshes, const MemoryLimit& memory,
                Model& model) {
  size_t vertices = 0, triangles = 0;
  for (const PosedMesh& posed : meshes) {
    vertices += file.meshes[posed.mesh].model->positions.size();
    triangles += file.meshes[posed.mesh].model->triangles.size();
  }
  check_mesh_size(double(vertices), double(triangles), memory);
  for (const PosedMesh& posed : meshes) {
    const Model& source = *file.meshes[posed.mesh].model;
    if (!source.normals.empty()) model.normals.resize(vertices);
    if (!source.colors.empty()) model.colors.resize(vertices, {1, 1, 1, 1});
    if (!source.tangents.empty()) model.tangents.resize(vertices);
    while (model.uv_sets.size() < source.uv_sets.size()) model.uv_sets.emplace_back(vertices);
  }
  model.bitangents.resize(model.tangents.size());
  return vertices;
}

void add_vertices(const ModelMesh& mesh, const PosedMesh& posed, std::vector<Vec3>& positions, Model& model) {
  const Model& source = *mesh.model;
  const size_t first = positions.size();
  if (!source.colors.empty()) std::ranges::copy(source.colors, &model.colors[first]);
  for (size_t set = 0; set < source.uv_sets.size(); ++set)
    std::ranges::copy(source.uv_sets[set], &model.uv_sets[set][first]);
  for (size_t i = 0; i < source.positions.size(); ++i) {
    const Affine transform = transform_at(mesh, posed, i);
    const auto own = [&](const std::vector<Float3>& values, std::vector<Float3> MorphTarget::*attribute) {
      return morphed(widen(values[i]), mesh, posed, attribute, i);
    };
    positions.push_back(checked_position(transform(own(source.positions, &MorphTarget::positions))));
    if (!source.normals.empty())
      model.normals[first + i] = unit_normal(transform.normal(own(source.normals, &MorphTarget::normals)));
    if (source.tangents.empty()) continue;
    model.tangents[first + i] = unit_normal(transform.linear * widen(source.tangents[i]));
    model.bitangents[first + i] = unit_normal(transform.linear * widen(source.bitangents[i]));
  }
}

}  // namespace

std::shared_ptr<const Model> merge_meshes(const ModelFile& file, std::span<const PosedMesh> meshes,
                                          const MemoryLimit& memory) {
  if (meshes.size() == 1 && !meshes[0].runs.empty())
    return select_runs(file.meshes[meshes[0].mesh], meshes[0].runs);
  auto model = std::make_shared<Model>();
  std::vector<Vec3> positions;
  positions.reserve(allocate(file, meshes, memory, *model));
  for (const PosedMesh& posed : meshes) add_vertices(file.meshes[posed.mesh], posed, positions, *model);
  set_positions(*model, positions);

  uint32_t first = 0;
  for (const PosedMesh& posed : meshes) {
    const Model& source = *file.meshes[posed.mesh].model;
    const bool is_mirrored = (posed.joints.empty() ? posed.transform : posed.joints[0]).determinant() < 0;
    for (size_t i = 0; i < source.triangles.size(); ++i) {
      auto [a, b, c] = source.triangles[i];
      if (is_mirrored) std::swap(b, c);
      add_triangle(*model, {first + a, first + b, first + c}, source.triangle_materials[i]);
    }
    first += source.positions.size();
  }
  return model;
}

Box triangle_bounds(const Model& model) {
  Box bounds;
  for (const Corners& corners : model.triangles) {
    for (const uint32_t corner : corners) bounds = merge(bounds, widen(model.positions[corner]));
  }
  return bounds;
}

ModelExtent measure_model(const ModelFile& file, std::span<const NodePose> poses, const MemoryLimit& memory) {
  ModelExtent extent;
  for (const Prototype& prototype :
       find_prototypes(file, pose_meshes(file, poses, std::vector(poses.size(), true)))) {
    const std::shared_ptr<const Model> model = merge_meshes(file, prototype.meshes, memory);
    if (model->triangles.empty()) continue;
    const Box own = triangle_bounds(*model);
    for (const Affine& transform : prototype.instances) {
      extent.bounds = merge(extent.bounds, transform(Box{own.min + model->origin, own.max + model->origin}));
      extent.triangles += model->triangles.size();
    }
  }
  return extent;
}

}  // namespace fieldbake

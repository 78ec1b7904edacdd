#include "formats/model/prototypes.h"

#include <map>

#include "core/buffer.h"

namespace fieldbake {
namespace {

/// Up to this many triangles are copied into the merged tree, rather than instanced beside it.
constexpr size_t kMostCopiedTriangles = 20000;

/// Whether rays can be taken into the mesh's coordinates, in floats.
bool is_invertible(const Affine& transform) {
  const Mat3& m = transform.linear;
  const Vec3 sides{length(m.column(0)), length(m.column(1)), length(m.column(2))};
  return smallest(sides) > 1e-9 && largest(sides) < 1e9 && length(transform.offset) < 1e12 &&
         std::abs(transform.determinant()) > 1e-4 * sides.x * sides.y * sides.z;
}

PosedMesh untransformed(PosedMesh mesh) {
  mesh.transform = {};
  return mesh;
}

std::vector<bool> taken_runs(const ModelMesh& mesh, const std::vector<bool>& taken) {
  std::vector<bool> runs;
  for (const ModelMesh::Run& run : mesh.runs) runs.push_back(taken[run.node]);
  return runs;
}

void attach_skin(const Skin& skin, std::span<const NodePose> poses, PosedMesh& posed) {
  posed.deforms |= posed.moves;
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    const NodePose& joint = poses[skin.joints[i]];
    posed.joints.push_back(joint.model_from_node * skin.joint_from_mesh[i]);
    posed.deforms |= joint.moves;
  }
}

}  // namespace

Digest PosedMesh::digest() const {
  return digest_of(bytes_of(std::array{transform}))
      .then(mesh)
      .then(bytes_of(weights))
      .then(bytes_of(joints))
      .then(std::string(runs.begin(), runs.end()));
}

Digest Prototype::digest() const {
  Digest all;
  for (const PosedMesh& mesh : meshes) all = all.then(mesh.digest());
  return all;
}

std::vector<PosedMesh> pose_meshes(const ModelFile& file, std::span<const NodePose> poses,
                                   const std::vector<bool>& taken) {
  std::vector<PosedMesh> meshes;
  for (size_t i = 0; i < file.nodes.size(); ++i) {
    const ModelNode& node = file.nodes[i];
    if (node.mesh < 0) continue;
    const ModelMesh& mesh = file.meshes[node.mesh];
    if (mesh.model->triangles.empty() || (mesh.runs.empty() && !taken[i])) continue;
    const NodePose& pose = poses[i];
    PosedMesh& posed = meshes.emplace_back(PosedMesh{.mesh = node.mesh,
                                                     .transform = pose.model_from_node,
                                                     .runs = taken_runs(mesh, taken),
                                                     .moves = pose.moves,
                                                     .deforms = pose.morphs});
    if (std::ranges::any_of(pose.weights, [](double weight) { return weight != 0; }))
      posed.weights = pose.weights;
    if (node.skin >= 0) attach_skin(file.skins[node.skin], poses, posed);
  }
  return meshes;
}

std::vector<Prototype> find_prototypes(const ModelFile& file, std::vector<PosedMesh> meshes) {
  std::map<int, size_t> uses;
  for (const PosedMesh& posed : meshes) ++uses[posed.mesh];

  std::vector<Prototype> prototypes(1);
  std::map<Digest, size_t> shared;
  for (PosedMesh& posed : meshes) {
    const size_t copied = (uses[posed.mesh] - 1) * file.meshes[posed.mesh].model->triangles.size();
    const bool is_rigid = !posed.deforms && posed.joints.empty() && is_invertible(posed.transform);
    if (is_rigid && (posed.moves || copied > kMostCopiedTriangles)) {
      const auto [entry, is_new] = shared.try_emplace(untransformed(posed).digest(), prototypes.size());
      if (is_new) prototypes.push_back({{untransformed(posed)}, {}});
      prototypes[entry->second].instances.push_back(posed.transform);
    } else if (posed.changes()) {
      prototypes.push_back({.meshes = {std::move(posed)}, .changes = true});
    } else {
      prototypes.front().meshes.push_back(std::move(posed));
    }
  }
  if (prototypes.front().meshes.empty()) prototypes.erase(prototypes.begin());
  return prototypes;
}

}  // namespace fieldbake

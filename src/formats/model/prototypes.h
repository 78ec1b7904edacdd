// Sorts a posed model's meshes into those that are merged into one tree and those that are instanced.
#pragma once

#include "core/hash.h"
#include "formats/model/pose.h"

namespace fieldbake {

/// One node's mesh, as it stands.
struct PosedMesh {
  int mesh = 0;
  Affine transform;
  std::vector<double> weights;          ///< none if they are all 0
  std::vector<Affine> joints;           ///< from the mesh to the model, in place of the transform
  std::vector<bool> runs;               ///< which of the mesh's are taken
  bool moves = false, deforms = false;  ///< at some time

  bool changes() const { return moves || deforms; }
  Digest digest() const;
};

/// Meshes that are to be merged, and the places where the result stands.
struct Prototype {
  std::vector<PosedMesh> meshes;
  std::vector<Affine> instances{1};
  bool changes = false;  ///< its triangles differ from frame to frame

  /// The same for equal triangles.
  Digest digest() const;
};

/// Those of the nodes that are `taken`.
std::vector<PosedMesh> pose_meshes(const ModelFile& file, std::span<const NodePose> poses,
                                   const std::vector<bool>& taken);

/// What stands still is merged, since rays are quickest in one tree. Nodes that move or that repeat a large
/// mesh share that mesh, and each one that deforms has its own.
std::vector<Prototype> find_prototypes(const ModelFile& file, std::vector<PosedMesh> meshes);

}  // namespace fieldbake

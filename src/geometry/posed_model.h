// What a mesh object takes of its model file, as that stands at the object's time.
#pragma once

#include "formats/model/prototypes.h"
#include "geometry/settings.h"
#include "schema/assets.h"

namespace fieldbake {

struct MeshInstance {
  const Mesh* mesh;
  Affine model_from_mesh;
};

/// The shape and the assets must outlive this. Everything here throws bad_input.
class PosedModel {
 public:
  PosedModel(const MeshShape& shape, const Assets& assets);

  const ModelFile& file() const { return file_; }
  const std::vector<const Animation*>& playing() const { return playing_; }
  const NodePose& pose(size_t node) const { return poses_[node]; }
  bool takes(size_t node) const { return taken_[node]; }
  std::vector<PosedMesh> meshes() const { return pose_meshes(file_, poses_, taken_); }

  /// For rays. Trees are shared among instances, objects and frames.
  std::vector<MeshInstance> instances() const;
  /// Builds those of their trees that all frames share.
  void prepare_still_meshes() const;
  /// For bakes: all triangles in one mesh.
  const Mesh& whole_mesh() const;

 private:
  const MeshShape& shape_;
  const Assets& assets_;
  const ModelFile& file_;
  std::vector<const Animation*> playing_;
  std::vector<NodePose> poses_;
  std::vector<bool> taken_;
};

/// The error for a name that is not among those which a model file has for that `noun`.
Error not_in_model(const InputPath& file, std::string_view noun, const Name& name,
                   const std::vector<std::string>& names);

/// Such as "'a', 'b' and 7 more".
std::string some_of(const std::vector<std::string>& names);

}  // namespace fieldbake

// Morphs, skins and transforms a model's meshes, and joins them into one.
#pragma once

#include "formats/model/prototypes.h"

namespace fieldbake {

/// It may have no triangles. Throws bad_input if it is too large, or a vertex ends up too far away.
std::shared_ptr<const Model> merge_meshes(const ModelFile& file, std::span<const PosedMesh> meshes,
                                          const MemoryLimit& memory);

/// Of the vertices that triangles use, from the model's `origin`.
Box triangle_bounds(const Model& model);

struct ModelExtent {
  Box bounds;            ///< may be a little wide round instances that are turned
  size_t triangles = 0;  ///< counting each instance
};

/// Of all its nodes, in that pose.
ModelExtent measure_model(const ModelFile& file, std::span<const NodePose> poses, const MemoryLimit& memory);

}  // namespace fieldbake

// Where a model's nodes stand at some time in its animations.
#pragma once

#include "formats/model/model_file.h"

namespace fieldbake {

struct NodePose {
  Affine model_from_node;
  std::vector<double> weights;  ///< of its mesh's morph targets
  bool moves = false;           ///< at some time, by itself or with a parent
  bool morphs = false;          ///< at some time
};

/// All that can play together: each one that moves nothing which an earlier one does.
std::vector<const Animation*> compatible_animations(const ModelFile& file);

/// One for each node. Before an animation starts and after it ends, its values hold.
std::vector<NodePose> pose_nodes(const ModelFile& file, std::span<const Animation* const> playing,
                                 double time);

}  // namespace fieldbake

// One frame of one scene, for the commands that ask about it and write no outputs.
#pragma once

#include "pipeline/frame.h"
#include "scene_options.h"

namespace fieldbake {

class Query {
 public:
  /// At the one frame that --frames gives, or else at the scene's first.
  Query(const SceneOptions& options, const std::string& scene);

  const Frame& frame() const { return *frame_; }
  const std::filesystem::path& output_folder() const { return options_.output_folder; }
  /// Makes these ready in the frame. A second call would bake again, and free the grids of the first.
  void bake(const std::vector<BakeRef>& refs);
  /// Makes ready whatever the fields refer to, and those besides.
  void bake_for_fields(const std::vector<BakeRef>& besides = {});

 private:
  SceneRequest request_;
  BatchOptions options_;
  std::shared_ptr<Frame> frame_;
};

}  // namespace fieldbake

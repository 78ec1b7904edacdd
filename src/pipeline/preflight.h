// The look over a whole batch before any work: every scene loads, every frame plans, no files collide.
#pragma once

#include "pipeline/job_context.h"
#include "pipeline/steps.h"

namespace fieldbake {

struct CheckedScene {
  /// Null once the batch holds enough of them; such a scene is loaded again when its turn comes.
  std::shared_ptr<LoadedScene> loaded;
  std::vector<int> frames;
  size_t output_count = 0;
  Workload workload;
};

/// Gives each scene's report its inputs, and its errors if it has any.
std::vector<CheckedScene> preflight(const std::vector<SceneRequest>& requests,
                                    std::vector<SceneReport>& reports, BatchState& batch);

/// For a preview, the scene is made small and quick.
std::shared_ptr<LoadedScene> load_scene(const SceneRequest& request, const BatchOptions& options,
                                        const std::shared_ptr<InputStore>& store);

}  // namespace fieldbake

// Puts a frame's bakes into the flow graph.
#pragma once

#include "pipeline/frame.h"
#include "pipeline/job_context.h"
#include "pipeline/task_graph.h"

namespace fieldbake {

/// Remembers the frame before, so that a bake that has not changed is shared and one that ticks goes on.
class BakeScheduler {
 public:
  using Tasks = std::map<std::string, TaskGraph::TaskPtr>;

  /// A task for each wanted bake, by name.
  Tasks schedule(TaskGraph& graph, const std::shared_ptr<Frame>& frame, const JobContext& job);

 private:
  struct Scheduled {
    Digest key;
    PartNames wanted;
    TaskGraph::TaskPtr task;
    std::shared_ptr<Baked> result;
  };

  std::map<std::string, Scheduled> earlier_;
};

/// Computes what the frame wants, here and now. Throws what a bake throws.
void bake_now(const std::shared_ptr<Frame>& frame, const SceneRequest& request, const BatchOptions& options,
              Observer& observer);

}  // namespace fieldbake

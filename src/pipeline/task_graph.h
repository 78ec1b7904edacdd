// Tasks that wait for one another, on a oneTBB flow graph that may grow while it runs.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/callables.h"
#include "core/error.h"

namespace fieldbake {

class TaskGraph {
 public:
  struct Task;
  using TaskPtr = std::shared_ptr<Task>;
  using Outcome = std::optional<Error>;

  /// Calls `start`, and returns when all that it adds, and all that those add, is done.
  static void run(FunctionRef<void(TaskGraph&)> start);

  /// Runs `work` once the tasks `after` are done. If one of them failed, this fails alike without running.
  TaskPtr add(const std::vector<TaskPtr>& after, std::function<void()> work);

  /// Runs `finish` once the tasks `after` are done, with the first of their errors, if any.
  TaskPtr finally(const std::vector<TaskPtr>& after, std::function<void(const Outcome&)> finish);

 private:
  struct Flow;
  explicit TaskGraph(Flow& flow) : flow_(flow) {}

  Flow& flow_;
};

}  // namespace fieldbake

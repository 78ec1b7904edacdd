#include "pipeline/task_graph.h"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/task_arena.h>

#include <mutex>

#include "core/parallel.h"

namespace fieldbake {

struct TaskGraph::Task {
  std::function<void(const Outcome&)> body;
  Outcome outcome;  ///< before it runs, that of the tasks it waited for
  int waiting_for = 0;
  bool done = false;
  std::vector<TaskPtr> successors;
};

/// One node runs every task, and hands itself each successor that has become ready. No thread ever blocks
/// on a task, so frames can share a bake without holding each other up.
struct TaskGraph::Flow {
  tbb::flow::graph graph;
  tbb::flow::function_node<TaskPtr> node{graph, tbb::flow::unlimited,
                                         [this](const TaskPtr& task) { run(*task); }};
  std::mutex mutex;

  void run(Task& task) {
    Outcome outcome;
    try {
      std::exchange(task.body, nullptr)(task.outcome);
    } catch (...) {
      outcome = current_error();
    }
    const std::scoped_lock lock(mutex);
    task.outcome = outcome;
    task.done = true;
    for (const TaskPtr& successor : std::exchange(task.successors, {})) {
      if (!successor->outcome) successor->outcome = outcome;
      if (--successor->waiting_for == 0) node.try_put(successor);
    }
  }
};

void TaskGraph::run(FunctionRef<void(TaskGraph&)> start) {
  tbb::task_arena(ThreadLimit::current()).execute([&] {
    Flow flow;
    TaskGraph tasks(flow);
    const TaskPtr first = tasks.add({}, [&] { start(tasks); });
    flow.graph.wait_for_all();
    if (first->outcome) throw Error(*first->outcome);
  });
}

TaskGraph::TaskPtr TaskGraph::add(const std::vector<TaskPtr>& after, std::function<void()> work) {
  return finally(after, [work = std::move(work)](const Outcome& earlier) {
    if (earlier) throw Error(*earlier);
    work();
  });
}

TaskGraph::TaskPtr TaskGraph::finally(const std::vector<TaskPtr>& after,
                                      std::function<void(const Outcome&)> finish) {
  auto task = std::make_shared<Task>(Task{std::move(finish)});
  const std::scoped_lock lock(flow_.mutex);
  for (const TaskPtr& earlier : after) {
    if (!earlier->done) {
      earlier->successors.push_back(task);
      ++task->waiting_for;
    } else if (!task->outcome) {
      task->outcome = earlier->outcome;
    }
  }
  if (task->waiting_for == 0) flow_.node.try_put(task);
  return task;
}

}  // namespace fieldbake

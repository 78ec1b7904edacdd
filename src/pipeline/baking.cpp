#include "pipeline/baking.h"

#include <fmt/core.h>

#include "core/text.h"
#include "pipeline/steps.h"

namespace fieldbake {
namespace {

class CachedStates final : public StateStore {
 public:
  explicit CachedStates(const JobContext& job) : job_(job) {}

  std::optional<std::string> load(Digest key) const override { return job_.cache()->load(key.then("state")); }
  void store(Digest key, std::string_view bytes) const override { job_.store(key.then("state"), bytes); }

 private:
  const JobContext& job_;
};

std::optional<Baked> restore(const PlannedBake& bake, const Cache& cache) {
  Baked baked;
  for (const std::string& part : bake.wanted) {
    if (const std::optional<GridLayout>& layout = bake.plan.parts.at(part).layout) {
      auto grid = std::make_shared<Grid>(*layout);
      if (!cache.load(bake.key.then(part), *grid)) return std::nullopt;
      baked.grids[part] = std::move(grid);
    } else if (std::optional<std::string> report = cache.load(bake.key.then(part))) {
      baked.reports[part] = std::move(*report);
    } else {
      return std::nullopt;
    }
  }
  return baked;
}

Baked obtain(const Frame& frame, const PlannedBake& bake, const Baked* earlier, const JobContext& job) {
  const Stopwatch watch;
  const Step step = step_of(frame, bake).times(earlier ? 1 : bake.plan.lead_in);
  if (std::optional<Baked> restored = job.cache() ? restore(bake, *job.cache()) : std::nullopt) {
    job.count(0, 1);
    job.forecast().skip(step);
    job.time(fmt::format("restore {}", bake.name), watch);
    return std::move(*restored);
  }
  const Forecast::Timer timer(job.forecast(), step);
  const auto warn = [&](const Diagnostic& warning) { job.warn(warning); };
  const CachedStates states(job);
  Baked baked = frame.run(
      bake, {warn, earlier ? earlier->state : nullptr, timer.progress(), job.cache() ? &states : nullptr});
  for (const auto& [part, grid] : baked.grids) job.store(bake.key.then(part), bytes_of(grid->values));
  for (const auto& [part, report] : baked.reports) job.store(bake.key.then(part), report);
  job.count(1, 0);
  job.time(
      fmt::format("bake {}{}{}", bake.name, baked.details.empty() ? "" : "; ", join(baked.details, "; ")),
      watch);
  return baked;
}

}  // namespace

BakeScheduler::Tasks BakeScheduler::schedule(TaskGraph& graph, const std::shared_ptr<Frame>& frame,
                                             const JobContext& job) {
  Tasks tasks;
  std::map<std::string, Scheduled> scheduled;
  for (PlannedBake& bake : frame->bakes()) {
    if (bake.wanted.empty()) continue;
    Scheduled entry = earlier_[bake.name];
    if (entry.key != bake.key || entry.wanted != bake.wanted) {
      std::vector<TaskGraph::TaskPtr> after;
      for (const BakeRef& ref : bake.settings->provenance.refs) after.push_back(tasks.at(ref.bake()));
      const std::shared_ptr<const Baked> before = bake.plan.resumes ? entry.result : nullptr;
      if (before) after.push_back(graph.finally({entry.task}, [](const auto&) {}));  // its failure is its own
      bake.result = std::make_shared<Baked>();
      const auto work = [frame, &bake, before, job] {
        *bake.result = obtain(*frame, bake, before.get(), job);
      };
      entry = {bake.key, bake.wanted, nullptr, bake.result};
      entry.task = graph.add(after, work);
    }
    if (!bake.result) bake.result = entry.result;
    tasks[bake.name] = entry.task;
    scheduled[bake.name] = std::move(entry);
  }
  earlier_ = std::move(scheduled);
  return tasks;
}

void bake_now(const std::shared_ptr<Frame>& frame, const SceneRequest& request, const BatchOptions& options,
              Observer& observer) {
  double bytes = 0;
  for (const PlannedBake& bake : frame->bakes()) bytes += bake.bytes();
  check_memory(bytes, options.most_memory, SourceLocation::of_file(request.path));

  BatchState batch(options, observer);
  SceneReport report;
  const JobContext job(batch, request, report);
  for (const Diagnostic& warning : frame->warnings()) job.warn(warning);
  batch.start_forecast(Phase::kWorking);
  for (const PlannedBake& bake : frame->bakes()) {
    if (!bake.wanted.empty()) job.forecast().expect(step_of(*frame, bake).times(bake.plan.lead_in));
  }
  TaskGraph::Outcome outcome;
  TaskGraph::run([&](TaskGraph& graph) {
    std::vector<TaskGraph::TaskPtr> all;
    for (const auto& task : BakeScheduler().schedule(graph, frame, job)) all.push_back(task.second);
    graph.finally(all, [&](const TaskGraph::Outcome& result) { outcome = result; });
  });
  if (outcome) throw Error(*outcome);
}

}  // namespace fieldbake

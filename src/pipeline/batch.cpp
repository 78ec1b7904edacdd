#include "pipeline/batch.h"

#include <fmt/core.h>

#include "core/file.h"
#include "core/parallel.h"
#include "core/text.h"
#include "pipeline/baking.h"
#include "pipeline/depfile.h"
#include "pipeline/picture.h"
#include "pipeline/preflight.h"
#include "pipeline/writing.h"

namespace fieldbake {
namespace {

using TaskPtr = TaskGraph::TaskPtr;

struct ScheduledPicture {
  std::optional<PlannedPicture> planned, uncropped;
  TaskPtr task;
  std::shared_ptr<Films> films;
};

/// A scene whose frames are in the graph.
struct SceneRun {
  const SceneRequest& request;
  SceneReport& report;
  JobContext job;
  CheckedScene scene;
  Stopwatch watch;
  size_t next_frame = 0;
  std::vector<TaskPtr> frame_ends;
  ScheduledPicture picture;         ///< of the latest frame
  std::deque<WrittenFile> written;  ///< a place for each file, in the report's order
  std::map<std::string, std::pair<PlannedOutput, std::vector<Product>>> flipbooks;
};

/// Feeds frames to the graph in order, a few at a time, so that small ones overlap and memory stays bounded.
class Feeder {
 public:
  Feeder(TaskGraph& graph, BatchState& batch, std::deque<SceneRun>& runs)
      : graph_(graph), batch_(batch), runs_(runs) {}

  /// Only one thread feeds at a time; a call meanwhile makes it look again.
  void feed() {
    if (calls_++ > 0) return;
    for (int seen = 1; seen > 0; seen = (calls_ -= seen)) {
      while (next_scene_ < runs_.size() && feed_one(runs_[next_scene_])) continue;
    }
  }

 private:
  /// False if there is no room for more.
  bool feed_one(SceneRun& run) {
    if (run.next_frame == run.scene.frames.size() || run.job.should_stop()) {
      finish(run);
      return true;
    }
    if (frames_in_flight_ > ThreadLimit::current()) return false;
    try {
      if (!waiting_) waiting_ = plan_next(run);
      // Half of the limit, since an estimate is only that and the frame before keeps its bakes.
      const double room =
          std::min(batch_.options.most_memory / 2, kComfortableBytes) - double(bytes_in_flight_);
      if (frames_in_flight_ > 0 && waiting_->bytes > room) return false;
      start(run, std::exchange(waiting_, nullptr));
      ++run.next_frame;
    } catch (...) {
      run.job.fail(current_error());
    }
    return true;
  }

  std::shared_ptr<WorkOrder> plan_next(SceneRun& run) const {
    const Forecast::Timer timer(run.job.forecast(), planning_step());
    if (run.next_frame == 0) run.watch = {};
    if (!run.scene.loaded) run.scene.loaded = load_scene(run.request, batch_.options, batch_.inputs);
    auto order = std::make_shared<WorkOrder>(run.scene.loaded, run.scene.frames[run.next_frame],
                                             run.scene.frames.size(), run.request, batch_.options);
    order->errors.raise();
    return order;
  }

  void start(SceneRun& run, const std::shared_ptr<WorkOrder>& order) {
    const JobContext& job = run.job;
    batch_.inputs->trim(batch_.options.most_memory - order->bytes - double(bytes_in_flight_));
    const auto bakes = bakes_.schedule(graph_, {order, &order->frame}, job);
    std::vector<TaskPtr> tasks;
    tasks.reserve(bakes.size());
    for (const auto& bake : bakes) tasks.push_back(bake.second);

    schedule_picture(run, order, tasks);
    const TaskPtr picture = run.picture.task;
    const std::shared_ptr<Films> films = run.picture.films;
    if (picture) tasks.push_back(picture);
    std::map<std::string, std::vector<TaskPtr>> deliveries;  // by bake
    for (const PlannedOutput& output : order->outputs) {
      if (batch_.options.shard) {
        job.forecast().skip(step_of(*order, output));
        continue;
      }
      std::vector<TaskPtr> sources(output.settings.bake ? 0 : 1, picture);
      for (const BakeRef& ref : output.settings.refs()) sources.push_back(bakes.at(ref.bake()));
      tasks.push_back(deliver(run, output, step_of(*order, output), sources,
                              [order, &output, films] { return product_for(output, order->frame, *films); }));
      for (const BakeRef& ref : output.settings.refs()) deliveries[ref.bake()].push_back(tasks.back());
    }
    std::ranges::move(release_after(deliveries, order), std::back_inserter(tasks));
    if (&run == &runs_.back() && run.next_frame + 1 == run.scene.frames.size()) bakes_ = {};

    const auto bytes = int64_t(order->bytes);
    ++frames_in_flight_;
    bytes_in_flight_ += bytes;
    run.frame_ends.push_back(graph_.finally(tasks, [this, job, bytes](const TaskGraph::Outcome& outcome) {
      if (outcome) job.fail(*outcome);
      bytes_in_flight_ -= bytes;
      --frames_in_flight_;
      feed();
    }));
  }

  /// A picture that is as it was in the frame before is not rendered again.
  void schedule_picture(SceneRun& run, const std::shared_ptr<WorkOrder>& order,
                        const std::vector<TaskPtr>& bakes) {
    if (order->picture && order->picture == run.picture.planned && order->uncropped == run.picture.uncropped)
      return;
    const auto films = std::make_shared<Films>();
    run.picture = {order->picture, order->uncropped, nullptr, films};
    if (!order->picture) return;
    films->area = order->picture->area;
    films->scanned = order->picture->scanned;
    films->shown = order->picture->shown;
    run.picture.task = graph_.add(bakes, [order, films, job = run.job] {
      films->film = render_picture(order->frame, *order->picture, job);
      if (order->uncropped) films->uncropped = render_picture(order->frame, *order->uncropped, job);
    });
  }

  /// Tasks that let go of each bake that only files need, once they have it.
  std::vector<TaskPtr> release_after(std::map<std::string, std::vector<TaskPtr>>& deliveries,
                                     const std::shared_ptr<WorkOrder>& order) {
    for (const BakeRef& ref : order->frame.snapshot().picture_provenance().refs) deliveries.erase(ref.bake());
    for (const PlannedBake& bake : order->frame.bakes()) {
      for (const BakeRef& ref : bake.settings->provenance.refs) deliveries.erase(ref.bake());
    }
    std::vector<TaskPtr> releases;
    for (PlannedBake& bake : order->frame.bakes()) {
      if (deliveries.contains(bake.name))
        releases.push_back(graph_.add(deliveries[bake.name], [order, &bake] { bake.result = nullptr; }));
    }
    return releases;
  }

  /// A task that writes the product, or sets it aside for its flipbook.
  TaskPtr deliver(SceneRun& run, const PlannedOutput& output, const Step& step,
                  const std::vector<TaskPtr>& sources, const std::function<Product()>& product) {
    if (!output.settings.flipbook) {
      return graph_.add(sources, [&run, &output, step, product, &file = run.written.emplace_back()] {
        const Forecast::Timer timer(run.job.forecast(), step);
        if (!run.job.should_stop()) file = write_output(output, product(), run.job, timer.progress());
      });
    }
    auto& pages =
        run.flipbooks.try_emplace(output.name, output, run.scene.frames.size()).first->second.second;
    return graph_.add(sources, [product, &page = pages[run.next_frame]] { page = product(); });
  }

  void finish(SceneRun& run) {
    ++next_scene_;
    waiting_ = nullptr;
    run.scene.loaded = nullptr;
    run.picture = {};
    graph_.finally(std::exchange(run.frame_ends, {}), [&run](const TaskGraph::Outcome&) {
      try {
        for (const auto& [name, flipbook] : std::exchange(run.flipbooks, {})) {
          if (run.job.should_stop()) break;
          run.written.push_back(
              write_output(flipbook.first, as_flipbook(flipbook.first, flipbook.second), run.job));
        }
      } catch (...) {
        run.job.fail(current_error());
      }
      for (WrittenFile& file : std::exchange(run.written, {})) {
        if (!file.path.empty()) run.report.outputs.push_back(std::move(file));
      }
      if (run.next_frame > 0) run.report.seconds += run.watch.seconds();
    });
  }

  /// Frames larger than this keep every core busy alone.
  static constexpr double kComfortableBytes = 1e9;

  TaskGraph& graph_;
  BatchState& batch_;
  std::deque<SceneRun>& runs_;
  BakeScheduler bakes_;
  size_t next_scene_ = 0;
  std::shared_ptr<WorkOrder> waiting_;
  std::atomic<int> calls_ = 0, frames_in_flight_ = 0;
  std::atomic<int64_t> bytes_in_flight_ = 0;
};

void write_depfile(const std::vector<SceneReport>& reports, const BatchOptions& options, Observer& observer) {
  std::vector<std::filesystem::path> targets;
  std::set<std::filesystem::path> inputs(options.other_inputs.begin(), options.other_inputs.end());
  for (const SceneReport& report : reports) {
    if (!report.ok()) continue;
    for (const WrittenFile& file : report.outputs) targets.push_back(file.path);
    inputs.insert(report.inputs.begin(), report.inputs.end());
    inputs.insert(report.missing.begin(), report.missing.end());
  }
  write_bytes(*options.depfile, make_rule(targets, {inputs.begin(), inputs.end()}));
  targets.insert(targets.end(), inputs.begin(), inputs.end());
  for (const std::string& warning : depfile_warnings(targets))
    observer.warned({SourceLocation::of_file(*options.depfile), warning});
}

}  // namespace

std::vector<SceneReport> run_batch(const std::vector<SceneRequest>& requests, const BatchOptions& options,
                                   Observer& observer) {
  BatchState batch(options, observer);
  std::vector<SceneReport> reports(requests.size());
  std::vector<CheckedScene> scenes = preflight(requests, reports, batch);
  if (options.stop.stop_requested()) throw already_reported();
  const auto all_ok = [&] { return std::ranges::all_of(reports, &SceneReport::ok); };
  if (all_ok() && std::ranges::all_of(scenes, [](const auto& scene) { return scene.output_count == 0; })) {
    if (!options.only.empty())
      throw bad_input(fmt::format("no output matches --only {}", join(options.only, " or ")));
    if (options.goal != Goal::kBakes) observer.warned({{}, "there are no outputs"});
    if (options.goal == Goal::kBakes && !options.cache)
      observer.warned({{}, "no output is a bake; `render` makes pictures"});
  }
  if (options.goal == Goal::kCheck) return reports;

  std::deque<SceneRun> runs;
  batch.start_forecast(Phase::kWorking);
  Workload before;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (reports[i].ok()) {
      scenes[i].workload.announce(*batch.forecast, before);
      before = std::move(scenes[i].workload);
    }
    runs.push_back({requests[i], reports[i], {batch, requests[i], reports[i]}, std::move(scenes[i])});
  }
  std::optional<Feeder> feeder;
  TaskGraph::run([&](TaskGraph& graph) { feeder.emplace(graph, batch, runs).feed(); });
  batch.forecast.reset();

  if (batch.cache && options.cache_bytes) batch.cache->trim(*options.cache_bytes);
  if (options.stop.stop_requested()) throw already_reported();
  if (options.depfile && !options.shard && (all_ok() || options.keep_going))
    write_depfile(reports, options, observer);
  return reports;
}

}  // namespace fieldbake

#include "pipeline/preflight.h"

#include <fmt/core.h>

#include "core/file_names.h"
#include "core/parallel.h"
#include "pipeline/claims.h"
#include "pipeline/warnings.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

struct Findings {
  CheckedScene scene;
  std::vector<fs::path> inputs;  ///< that were read
  std::vector<fs::path> named;   ///< by the scene, whether or not this run needs them
  std::vector<Target> targets;
  std::vector<Diagnostic> warnings;
  ErrorList errors;
  std::optional<Error> failure;  ///< that is not the input's fault
  std::set<std::string> warned_places;

  /// A place that has had its say in an earlier frame would only repeat it with other numbers.
  void add_warnings(const std::vector<Diagnostic>& of_frame) {
    const auto place_of = [](const Diagnostic& warning) { return format_diagnostic({warning.location}, ""); };
    std::ranges::copy_if(of_frame, std::back_inserter(warnings), [&](const Diagnostic& warning) {
      return !warned_places.contains(place_of(warning));
    });
    for (const Diagnostic& warning : of_frame) warned_places.insert(place_of(warning));
  }
};

/// Judged by its first scene, since loading all of them would take too long.
void check_size_of_sweep(const std::vector<SceneRequest>& requests, const BatchState& batch) {
  const BatchOptions& options = batch.options;
  constexpr size_t kMostFrames = 10'000'000;
  if (requests.front().variant.empty()) return;
  size_t frames = 0;
  // Its errors come with the other scenes'.
  ErrorList().attempt({}, [&] {
    frames = frames_of(load_scene(requests.front(), options, batch.inputs)->scene, options).size();
  });
  if (requests.size() * frames > kMostFrames)
    throw bad_input("--each is over the limit of 10 million frames in all");
}

void examine(const SceneRequest& request, const BatchState& batch, Progress progress, Findings& found) {
  const BatchOptions& options = batch.options;
  found.scene.loaded = load_scene(request, options, batch.inputs);
  const Scene& scene = found.scene.loaded->scene;
  found.scene.frames = frames_of(scene, options);
  for (const InputPath& file : scene.start().provenance.files) found.named.push_back(file.path);
  for (const int frame : found.scene.frames) {
    const bool is_first = frame == found.scene.frames.front();
    const WorkOrder order(found.scene.loaded, frame, found.scene.frames.size(), request, options);
    found.add_warnings(order.warnings);
    for (const PlannedOutput& output : order.outputs) {
      if (output.settings.flipbook && !is_first) continue;
      found.targets.push_back({resolved(output.path), output.path, output.settings.path.location});
    }
    found.errors = order.errors;
    if (!found.errors.empty()) break;
    found.scene.workload.add(order);
    progress.advance(1 / double(found.scene.frames.size()));
  }
  for (const Diagnostic& warning : warnings_about(scene.start())) found.warnings.push_back(warning);
  found.scene.output_count = found.targets.size();
}

}  // namespace

std::shared_ptr<LoadedScene> load_scene(const SceneRequest& request, const BatchOptions& options,
                                        const std::shared_ptr<InputStore>& store) {
  constexpr double kPreviewSide = 480;
  constexpr int kPreviewSamples = 4;
  if (request.error) throw Error(*request.error);
  auto loaded = std::make_shared<LoadedScene>(request.path, request.overrides, store);
  if (!options.preview || !loaded->scene.errors().empty()) return loaded;

  const RenderSettings& render = loaded->scene.start().render;
  const double shrink = std::clamp(kPreviewSide / largest(render.size.values), 0.0, 0.5);
  Overrides overrides = request.overrides;
  std::erase_if(overrides.settings, [](const std::string& setting) {
    return setting.starts_with("render.size") || setting.starts_with("render.samples");
  });
  overrides.settings.push_back(fmt::format("render.size=[{}, {}]", std::ceil(render.width() * shrink),
                                           std::ceil(render.height() * shrink)));
  overrides.settings.push_back(fmt::format("render.samples={}", std::min(render.samples, kPreviewSamples)));
  return std::make_shared<LoadedScene>(request.path, overrides, store);
}

std::vector<CheckedScene> preflight(const std::vector<SceneRequest>& requests,
                                    std::vector<SceneReport>& reports, BatchState& batch) {
  constexpr int64_t kBytesToKeep = 128 << 20, kBytesAScene = 32 << 10, kTreeBytesAByte = 100;
  const BatchOptions& options = batch.options;
  check_size_of_sweep(requests, batch);
  std::vector<Findings> findings(requests.size());
  std::atomic<int64_t> kept = 0;
  batch.start_forecast(Phase::kChecking);
  batch.forecast->expect(planning_step().times(double(requests.size())));
  parallel_for(requests.size(), 1, [&](size_t i, size_t) {
    const Stopwatch watch;
    const Forecast::Timer timer(*batch.forecast, planning_step());
    Findings& found = findings[i];
    try {
      found.errors.attempt({}, [&] { examine(requests[i], batch, timer.progress(), found); });
    } catch (...) {
      found.failure = current_error();
    }
    if (std::shared_ptr<LoadedScene>& loaded = found.scene.loaded) {
      found.inputs = loaded->inputs.paths();
      reports[i].missing = loaded->inputs.missing_parts();
      loaded->inputs.release();
      const auto bytes = kBytesAScene + kTreeBytesAByte * int64_t(loaded->inputs.text_bytes());
      if (kept.fetch_add(bytes) > kBytesToKeep) loaded = nullptr;
    }
    reports[i].seconds = watch.seconds();
    JobContext(batch, requests[i], reports[i]).time("load and check", watch);
  });

  Claims claims;
  for (const fs::path& path : options.other_inputs) claims.add_input(path, "an input");
  for (size_t i = 0; i < requests.size(); ++i) {
    claims.add_input(requests[i].path, "an input, the scene");
    for (const auto* paths : {&findings[i].inputs, &findings[i].named}) {
      for (const fs::path& path : *paths) claims.add_input(path, "an input of " + requests[i].path.string());
    }
  }
  const bool writes = options.goal != Goal::kCheck && !options.shard;
  if (options.depfile) {
    const auto errors = claims.claim({{resolved(*options.depfile), *options.depfile}}, "the depfile");
    if (!errors.empty()) throw Error(Fault::kInput, errors);
    if (writes) check_writable(*options.depfile);
  }

  std::vector<CheckedScene> scenes;
  for (size_t i = 0; i < requests.size(); ++i) {
    Findings& found = findings[i];
    const SceneRequest& request = requests[i];
    const std::string hint =
        request.variant.empty() ? "" : fmt::format(" with {}; put the variable in its path", request.variant);
    found.errors.add(claims.claim(found.targets, "another output of " + request.path.string() + hint));
    const JobContext job(batch, request, reports[i]);
    for (const Diagnostic& warning : found.warnings) job.warn(warning);
    try {
      if (found.failure) throw Error(*found.failure);
      found.errors.raise();
      // So that an hour's render does not end at a folder that cannot be written.
      for (size_t t = 0; writes && t < found.targets.size(); ++t) check_writable(found.targets[t].path);
    } catch (const Error& error) {
      job.fail(error);
    }
    reports[i].inputs = std::move(found.inputs);
    scenes.push_back(std::move(found.scene));
  }
  return scenes;
}

}  // namespace fieldbake

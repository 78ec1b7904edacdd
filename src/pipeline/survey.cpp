#include "pipeline/survey.h"

#include <fmt/core.h>

#include <unordered_map>

#include "core/file_names.h"
#include "core/parallel.h"
#include "core/text.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

struct Target {
  std::string identity;
  fs::path path;
  Place place;
};

struct Findings {
  SurveyedScene scene;
  std::vector<fs::path> inputs;  ///< that were read
  std::vector<fs::path> named;   ///< by the scene, whether or not this run needs them
  std::vector<Target> targets;
  std::vector<Diagnostic> warnings;
  std::optional<Error> error;
};

void examine(const SceneRequest& request, const BatchOptions& options, Findings& found) {
  found.scene.loaded = load_scene(request, options);
  found.scene.frames = frames_of(found.scene.loaded->scene, options);
  for (const InputPath& file : found.scene.loaded->scene.start().origin.files)
    found.named.push_back(file.path);
  for (const int frame : found.scene.frames) {
    const bool is_first = frame == found.scene.frames.front();
    const WorkOrder order(found.scene.loaded, frame, found.scene.frames.size(), request, options);
    if (is_first) found.warnings = order.warnings;
    for (const PlannedOutput& output : order.outputs) {
      if (output.settings.flipbook && !is_first) continue;
      found.targets.push_back({resolved(output.path), output.path, output.settings.path.place});
    }
  }
  const Place& top = found.scene.loaded->scene.start().origin.place;
  if (top.source && trim(top.source->text).empty()) found.warnings.push_back({{}, "this file is empty"});
  found.scene.output_count = found.targets.size();
}

/// So that an hour's render does not end at a folder that cannot be written.
std::optional<Error> find_obstacle(const std::vector<Target>& targets) {
  try {
    for (const Target& target : targets) check_writable(target.path);
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

/// Files that are spoken for, each with the words for what has it.
class Claims {
 public:
  void add(const fs::path& path, const std::string& owner) { owners_.emplace(resolved(path), owner); }

  /// Claims the targets, and gives an error for those that were taken.
  std::optional<Error> claim(const std::vector<Target>& targets, const std::string& owner) {
    constexpr size_t kEnough = 10;
    std::vector<Diagnostic> errors;
    for (const Target& target : targets) {
      const auto [found, is_new] = owners_.emplace(target.identity, owner);
      if (is_new || errors.size() == kEnough) continue;
      errors.push_back({target.place, fmt::format("the output '{}' would overwrite {}", target.path.string(),
                                                  found->second)});
    }
    return errors.empty() ? std::nullopt : std::optional(bad_input_in_file_order(errors));
  }

 private:
  std::unordered_map<std::string, std::string> owners_;
};

}  // namespace

std::shared_ptr<LoadedScene> load_scene(const SceneRequest& request, const BatchOptions& options) {
  constexpr double kPreviewSide = 480;
  constexpr int kPreviewSamples = 4;
  auto loaded = std::make_shared<LoadedScene>(request.path, request.overrides, options.is_reading);
  if (!options.preview) return loaded;

  const RenderSettings& render = loaded->scene.start().render;
  const double shrink = std::clamp(kPreviewSide / largest(render.size.values), 0.0, 0.5);
  Overrides overrides = request.overrides;
  std::erase_if(overrides.settings, [](const std::string& setting) {
    return setting.starts_with("render.size") || setting.starts_with("render.samples");
  });
  overrides.settings.push_back(fmt::format("render.size=[{}, {}]", std::ceil(render.width() * shrink),
                                           std::ceil(render.height() * shrink)));
  overrides.settings.push_back(fmt::format("render.samples={}", std::min(render.samples, kPreviewSamples)));
  return std::make_shared<LoadedScene>(request.path, overrides, options.is_reading);
}

std::vector<SurveyedScene> survey(const std::vector<SceneRequest>& requests,
                                  std::vector<SceneReport>& reports, BatchState& batch) {
  constexpr int64_t kBytesToKeep = 128 << 20, kBytesAScene = 256 << 10;
  const BatchOptions& options = batch.options;
  std::vector<Findings> findings(requests.size());
  std::atomic<int64_t> kept = 0;
  parallel_for(requests.size(), 1, [&](size_t i, size_t) {
    const Stopwatch watch;
    Findings& found = findings[i];
    try {
      examine(requests[i], options, found);
    } catch (...) {
      found.error = current_error();
    }
    if (std::shared_ptr<LoadedScene>& loaded = found.scene.loaded) {
      found.inputs = loaded->inputs.paths();
      if (kept.fetch_add(kBytesAScene + int64_t(loaded->inputs.held_bytes())) > kBytesToKeep)
        loaded = nullptr;
    }
    reports[i].seconds = watch.seconds();
    Ledger(batch, requests[i], reports[i]).time("load and check", watch);
  });

  Claims claims;
  for (const fs::path& path : options.other_inputs) claims.add(path, "an input");
  for (size_t i = 0; i < requests.size(); ++i) {
    claims.add(requests[i].path, "an input, the scene");
    for (const auto* paths : {&findings[i].inputs, &findings[i].named}) {
      for (const fs::path& path : *paths) claims.add(path, "an input of " + requests[i].path.string());
    }
  }
  const bool writes = options.goal != Goal::kCheck && !options.shard;
  if (options.depfile) {
    const auto error = claims.claim({{resolved(*options.depfile), *options.depfile}}, "the depfile");
    if (error) throw Error(*error);
    if (writes) check_writable(*options.depfile);
  }

  std::vector<SurveyedScene> scenes;
  for (size_t i = 0; i < requests.size(); ++i) {
    Findings& found = findings[i];
    const SceneRequest& request = requests[i];
    const std::string hint =
        request.variant.empty() ? "" : fmt::format(" with {}; put the variable in its path", request.variant);
    if (!found.error)
      found.error = claims.claim(found.targets, "another output of " + request.path.string() + hint);
    if (!found.error && writes) found.error = find_obstacle(found.targets);
    const Ledger ledger(batch, request, reports[i]);
    for (const Diagnostic& warning : found.warnings) ledger.warn(warning);
    if (found.error) ledger.fail(*found.error);
    reports[i].inputs = std::move(found.inputs);
    scenes.push_back(std::move(found.scene));
  }
  return scenes;
}

}  // namespace fieldbake

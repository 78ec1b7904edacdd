// `verify`: renders aside, and compares with the goldens or updates them.
#include <fmt/core.h>

#include <map>

#include "batch_report.h"
#include "comparing.h"
#include "console.h"
#include "core/file.h"
#include "core/file_names.h"
#include "diff/folders.h"
#include "scene_options.h"
#include "signals.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

/// A scene's error is told with the results.
class PatientObserver final : public ConsoleObserver {
  void failed(const SceneRequest&, const Error&) override {}
};

void require_distinct_stems(const std::vector<SceneRequest>& requests) {
  std::map<std::string, fs::path> scenes;
  for (const SceneRequest& request : requests) {
    const auto& [stem, other] = *scenes.emplace(stem_of(request.path), request.path).first;
    if (other == request.path) continue;
    throw bad_input(SourceLocation::of_file(request.path),
                    fmt::format("its goldens would share the folder '{}' with those of {}, "
                                "which has the same stem; rename one",
                                stem, other.string()));
  }
}

/// From the golden folder, and from the folder of renders too.
fs::path golden_name(const SceneRequest& request, const std::string& output) {
  fs::path name = fs::path(stem_of(request.path)) / fs::path(output).lexically_normal();
  if (stays_within(output) && stays_within(name)) return name;
  throw bad_input(fmt::format("'{}' leads out of the output folder, so it can have no golden", output));
}

bool is_beneath(const fs::path& path, const fs::path& folder) {
  return stays_within(resolved(path).lexically_relative(resolved(folder)));
}

bool needs_update(const Comparison& result) { return !result.ok() || result.is_outdated; }

class VerifyCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{
        .name = "verify",
        .summary = "Render aside, and compare each output with DIR/<scene's stem>/<its path>",
        .operands = "SCENE...",
        .options = {{"--golden", &golden_option_, "DIR", "Where the goldens are (golden)"},
                    {"--update", &update_, "", "Write the goldens that are missing, differ or are outdated"},
                    {"--prune", &prune_, "",
                     "Fail on goldens that the run did not produce; with --update, remove them"}},
        .examples = {"verify scenes --update", "verify scenes --junit results.xml --html report.html"}};
    for (const auto& more : {comparing_.options(), scenes_.batch_options()}) {
      usage.options.insert(usage.options.end(), more.begin(), more.end());
    }
    return usage;
  }

  int run(const std::vector<std::string>& operands) override {
    golden_ = golden_option_.value_or("golden");
    const CompareLimits limits = comparing_.limits();
    const std::vector<SceneRequest> requests = scenes_.requests(operands);
    BatchOptions options = scenes_.batch(operands);
    check_before_work(requests, options);

    std::optional<TemporaryFolder> temporary;
    const fs::path aside = options.output_folder.empty() ? temporary.emplace().path() : options.output_folder;
    options.destination = [&](const SceneRequest& request, const std::string& name) {
      return aside / golden_name(request, name);
    };
    PatientObserver observer;
    const std::vector<SceneReport> reports = run_batch(requests, options, observer);
    clear_progress();

    std::vector<FilePair> pairs = pair_outputs(requests, reports, limits);
    // After a failure, nobody knows which goldens a whole run would have produced.
    if (std::ranges::all_of(reports, &SceneReport::ok)) {
      if (pairs.empty()) throw bad_input("nothing to compare: the scenes have no outputs");
      if (prune_) add_leftovers(pairs);
    }
    std::vector<Comparison> results = comparing_.compare(pairs, {options.most_memory});
    if (update_) update(pairs, results);
    for (size_t i = 0; i < reports.size(); ++i) {
      const std::optional<Error>& error = reports[i].error;
      const std::string variant = requests[i].variant.empty() ? "" : " with " + requests[i].variant;
      if (reports[i].ok()) continue;
      results.push_back({.name = requests[i].path.string() + variant,
                         .reason = error ? error->what() : "",
                         .error = error,
                         .test_name = stem_of(requests[i].path) + variant,
                         .is_skipped = !error});
    }
    const int code = comparing_.report(
        results, "verify", fmt::format("New renders, compared with the goldens in '{}'", golden_.string()));
    if (code == 1) print_message({{}, "if the new results are right, run again with --update"}, "note");
    return code;
  }

 private:
  void check_before_work(const std::vector<SceneRequest>& requests, const BatchOptions& options) const {
    require_distinct_stems(requests);
    comparing_.protect(options.other_inputs);
    std::error_code error;
    if (golden_.empty() || (fs::exists(golden_, error) && !fs::is_directory(golden_, error))) {
      throw bad_input(fmt::format("--golden needs a folder, but got '{}'", golden_.string()));
    }
    if (options.shard)
      throw bad_input("--shard writes no output to verify; shard `render`, then verify with its --cache");
    if (options.depfile && options.output_folder.empty())
      throw bad_input("--depfile needs -o: without it, no output is kept");
    if (!options.output_folder.empty() && is_beneath(options.output_folder, golden_)) {
      throw bad_input("the renders would overwrite the goldens; give -o another folder");
    }
    if (prune_ && update_ && is_beneath(".", golden_)) {
      throw bad_input(
          "--update --prune would remove pictures from all over the current folder; give --golden a folder "
          "of its own");
    }
  }

  std::vector<FilePair> pair_outputs(const std::vector<SceneRequest>& requests,
                                     const std::vector<SceneReport>& reports, const CompareLimits& limits) {
    std::vector<FilePair> pairs;
    std::error_code error;
    for (size_t i = 0; i < reports.size(); ++i) {
      for (const fs::path& input : reports[i].inputs) inputs_.insert(resolved(input));
      if (!reports[i].ok()) continue;
      for (const WrittenFile& file : reports[i].outputs) {
        const fs::path name = golden_name(requests[i], file.name);
        pairs.push_back({name, golden_ / name, file.path, limits.over(file.compare)});
        if (!fs::exists(golden_ / name, error) && !error) pairs.back().golden.reset();
      }
    }
    comparing_.protect({inputs_.begin(), inputs_.end()});
    return pairs;
  }

  /// Notes, reports and inputs that are kept among the goldens are not goldens.
  void add_leftovers(std::vector<FilePair>& pairs) const {
    std::error_code error;
    if (!fs::exists(golden_, error)) return;
    std::set<fs::path> names = files_beneath(golden_);
    for (const FilePair& pair : pairs) names.erase(pair.name);
    for (const fs::path& name : names) {
      const fs::path path = golden_ / name;
      const bool is_golden =
          name.has_parent_path() && is_decoded(name) && is_beneath(path.parent_path(), golden_);
      if (is_golden && !inputs_.contains(resolved(path))) pairs.push_back({name, path});
    }
  }

  void update(const std::vector<FilePair>& pairs, std::vector<Comparison>& results) const {
    for (size_t i = 0; i < pairs.size(); ++i) {
      const fs::path path = golden_ / pairs[i].name;
      if (needs_update(results[i]) && inputs_.contains(resolved(path)))
        throw bad_input(SourceLocation::of_file(path), "--update would overwrite this input");
    }
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (!needs_update(results[i])) continue;
      if (const std::optional<fs::path>& actual = pairs[i].actual) {
        write_bytes(golden_ / pairs[i].name, read_file(*actual));
      } else {
        remove_golden(pairs[i].name);
      }
      results[i].update = pairs[i].actual ? "written" : "removed";
      results[i].error.reset();
      results[i].warnings.clear();
      if (results[i].is_outdated) results[i].reason = "its golden was from another revision of the renderer";
    }
  }

  /// And the folders that this leaves empty.
  void remove_golden(fs::path name) const {
    std::error_code error;
    fs::remove(golden_ / name, error);
    if (error) throw failure(SourceLocation::of_file(golden_ / name), "cannot remove: " + error.message());
    for (name = name.parent_path(); !name.empty() && fs::is_empty(golden_ / name, error);
         name = name.parent_path()) {
      fs::remove(golden_ / name, error);
    }
  }

  SceneOptions scenes_;
  Comparing comparing_;
  std::optional<std::string> golden_option_;
  bool update_ = false, prune_ = false;
  fs::path golden_;
  std::set<fs::path> inputs_;  ///< of the scenes, resolved
};

}  // namespace

CommandPtr verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace fieldbake

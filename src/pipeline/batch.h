// The pipeline's front door: many scenes and frames in, files and reports out.
#pragma once

#include <functional>
#include <stop_token>

#include "core/rect.h"
#include "pipeline/file_versions.h"
#include "scene/scene.h"

namespace fieldbake {

/// One scene file, with one set of variables.
struct SceneRequest {
  std::filesystem::path path;
  Overrides overrides;
  std::string variant;         ///< such as "seed=3", where one file is run many times
  std::optional<Error> error;  ///< of a folder or a list that gave no scenes, and so fails as one
};

struct Shard {
  int index = 0, count = 1;  ///< the index counts from 0
};

enum class Goal { kCheck, kBakes, kEverything };

struct BatchOptions {
  Goal goal = Goal::kEverything;
  std::filesystem::path output_folder;
  /// If set, says where each output goes, in place of `output_folder`. It may throw bad_input.
  std::function<std::filesystem::path(const SceneRequest&, const std::string& name)> destination;
  std::optional<std::vector<int>> frames;
  std::vector<std::string> only;  ///< globs
  std::optional<Rect> crop;
  bool preview = false;
  std::optional<std::filesystem::path> cache;
  std::optional<double> cache_bytes;
  bool is_cache_temporary = false;  ///< so that what it lacks is no news
  std::optional<Shard> shard;
  std::optional<std::filesystem::path> depfile;
  std::vector<std::filesystem::path> other_inputs;  ///< such as a list of scenes
  /// If set, hears of each file before it is read, or found to be missing; from any thread.
  FileListener is_reading;
  /// Abandons the batch, which then throws an error with no message.
  std::stop_token stop;
  bool keep_going = false;
  double most_memory = kInfinity;
};

struct WrittenFile {
  std::filesystem::path path;
  std::string name;  ///< as the scene gives it, with the frame's number filled in
  uint64_t bytes = 0;
  std::optional<Interval> range;            ///< that a PNG of data was given
  std::optional<std::array<int, 2>> pages;  ///< a flipbook's columns and rows
  CompareLimits compare;
};

struct SceneReport {
  std::optional<Error> error;
  bool skipped = false;  ///< because another scene failed
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> missing;  ///< that a model names, and that it went on without
  std::vector<WrittenFile> outputs;            ///< by frame, and then as the scene lists them
  size_t computed = 0, cached = 0;             ///< bakes and tiles
  double seconds = 0;

  bool ok() const { return !error && !skipped; }
};

enum class Phase { kChecking, kWorking };

/// Hears what happens as it happens, from one thread at a time.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void failed(const SceneRequest&, const Error&) {}
  virtual void warned(const Diagnostic&) {}
  virtual void noted(const Diagnostic&) {}
  virtual void wrote(const WrittenFile&) {}
  virtual void timed(const std::string& /*stage*/, double /*seconds*/) {}
  /// The share, from 0 to 1, and the time are of that phase of the whole batch.
  virtual void progressed(Phase, double /*share*/, double /*seconds_left*/) {}
};

/// Checks every scene before any work, and then runs them all in one flow graph. Gives a report for each.
/// Throws only for what concerns the whole batch.
std::vector<SceneReport> run_batch(const std::vector<SceneRequest>& requests, const BatchOptions& options,
                                   Observer& observer);

}  // namespace fieldbake

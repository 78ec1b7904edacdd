// What the tasks of one scene share: its report, and the way to the observer and the cache.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <set>

#include "pipeline/batch.h"
#include "pipeline/cache.h"
#include "pipeline/forecast.h"
#include "pipeline/input_store.h"

namespace fieldbake {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What all scenes of a batch share.
struct BatchState {
  const BatchOptions& options;
  Observer& observer;
  std::optional<Cache> cache;
  std::shared_ptr<InputStore> inputs;
  std::mutex mutex;  ///< guards the observer, the reports and all below
  std::set<std::string> said;
  std::atomic<bool> stopping = false;
  std::stop_callback<std::function<void()>> on_stop{options.stop, [this] { stopping = true; }};
  std::optional<Forecast> forecast;  ///< of the present phase

  BatchState(const BatchOptions& batch_options, Observer& batch_observer);

  void start_forecast(Phase phase);
};

/// Any thread may call any of these.
class JobContext {
 public:
  JobContext(BatchState& batch, const SceneRequest& request, SceneReport& report)
      : batch_(batch), request_(request), report_(report) {}

  const BatchOptions& options() const { return batch_.options; }
  /// Null if there is none.
  const Cache* cache() const { return batch_.cache ? &*batch_.cache : nullptr; }
  Forecast& forecast() const { return *batch_.forecast; }
  /// A cache that cannot be written is only a warning, unless it is a shard's whole purpose.
  void store(Digest key, std::string_view bytes) const;

  /// Keeps the scene's first error, and stops the batch unless it is to keep going.
  void fail(const Error& error) const;
  /// Whether more work on this scene would be wasted. If so, its report says that it is not whole.
  bool should_stop() const;

  /// Says each thing once, however many frames bring it up.
  void warn(const Diagnostic& warning) const;
  void note(const std::string& message) const;
  void time(const std::string& stage, const Stopwatch& watch) const;
  void count(size_t computed, size_t cached) const;
  void wrote(const WrittenFile& file) const;

 private:
  BatchState& batch_;
  const SceneRequest& request_;
  SceneReport& report_;
};

}  // namespace fieldbake

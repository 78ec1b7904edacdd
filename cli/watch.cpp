#include "watch.h"

#include <sys/stat.h>

#include <map>
#include <thread>
#include <utility>

#include "batch_report.h"
#include "console.h"
#include "signals.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

/// Polled, since editors save in many ways and network folders send no events.
class Watchlist {
 public:
  void add(const fs::path& path) {
    const std::scoped_lock lock(mutex_);
    if (!stamps_.contains(path)) stamps_[path] = stamp_of(path);
  }

  /// Waits a moment, and tells whether anything has changed since it last looked.
  bool poll() {
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    const std::scoped_lock lock(mutex_);
    bool changed = false;
    for (auto& [path, stamp] : stamps_) {
      const Digest now = stamp_of(path);
      changed |= std::exchange(stamp, now) != now;
    }
    return changed;
  }

 private:
  static Digest stamp_of(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {};
    Digest stamp;
    if (S_ISREG(status.st_mode)) {
      return stamp.then(status.st_ino)
          .then(status.st_size)
          .then(status.st_mtim.tv_sec)
          .then(status.st_mtim.tv_nsec);
    }
    // Not a folder's time, which outputs and editors' backups change too.
    for (const fs::path& scene : scenes_in_folder(path)) stamp = stamp.then(scene.native());
    return stamp;
  }

  std::mutex mutex_;
  std::map<fs::path, Digest> stamps_;
};

/// Returns once something has changed, and has then stayed still for a moment.
void run_until_change(const SceneOptions& scenes, const std::vector<std::string>& operands,
                      BatchOptions options) {
  Watchlist files;
  std::stop_source change;
  options.stop = change.get_token();
  options.is_reading = [&](const fs::path& path) { files.add(path); };
  const std::vector<SceneRequest> requests = scenes.requests(operands, options.is_reading);
  if (std::ranges::count(requests, "-", &SceneRequest::path) > 0)
    throw bad_input("--watch needs a scene file, not standard input");

  std::jthread watcher([&](const std::stop_token& stop) {
    while (!stop.stop_requested() && !files.poll()) continue;
    change.request_stop();
  });
  try {
    run_and_report(requests, options);
  } catch (const Error& error) {
    print_error(error);
  }
  print_message(
      {{},
       change.stop_requested() ? "something changed; starting again" : "watching for changes; Ctrl-C stops"},
      "note");
  watcher.join();
  while (files.poll()) continue;
}

}  // namespace

void watch(const SceneOptions& scenes, const std::vector<std::string>& operands, BatchOptions options) {
  constexpr double kTemporaryCacheBytes = 2e9;
  const TemporaryFolder scratch;
  if (!options.cache) {
    options.cache = scratch.path();
    options.is_cache_temporary = true;
    options.cache_bytes = kTemporaryCacheBytes;
  }
  options.keep_going = true;
  while (true) run_until_change(scenes, operands, options);
}

}  // namespace fieldbake

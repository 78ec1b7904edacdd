#include "watch.h"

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
    stamps_.try_emplace(path, stamp_of(path));
  }

  /// Returns once something has changed, and has then stayed still for a moment.
  void wait_for_change() {
    for (bool changed = false, changing = true; !changed || changing; changed |= changing) {
      std::this_thread::sleep_for(std::chrono::milliseconds(60));
      changing = false;
      for (auto& [path, stamp] : stamps_) {
        const Stamp now = stamp_of(path);
        changing |= std::exchange(stamp, now) != now;
      }
    }
  }

 private:
  using Stamp = std::pair<fs::file_time_type, uintmax_t>;

  static Stamp stamp_of(const fs::path& path) {
    std::error_code missing;
    return {fs::last_write_time(path, missing), fs::file_size(path, missing)};
  }

  std::mutex mutex_;
  std::map<fs::path, Stamp> stamps_;
};

}  // namespace

void watch(const std::vector<SceneRequest>& requests, BatchOptions options) {
  constexpr double kTemporaryCacheBytes = 2e9;
  Watchlist files;
  if (std::ranges::count(requests, "-", &SceneRequest::path) > 0) {
    throw bad_input("--watch needs a scene file, not standard input");
  }
  const TemporaryFolder scratch;
  if (!options.cache) {
    options.cache = scratch.path();
    options.is_cache_temporary = true;
    options.cache_bytes = kTemporaryCacheBytes;
  }
  options.keep_going = true;
  options.is_reading = [&](const fs::path& path) { files.add(path); };
  while (true) {
    try {
      run_and_report(requests, options);
    } catch (const Error& error) {
      print_error(error);
    }
    print_message({{}, "watching for changes; Ctrl-C stops"}, "note");
    files.wait_for_change();
  }
}

}  // namespace fieldbake

// How long work says how far it has come.
#pragma once

#include <atomic>
#include <cstddef>

#include "core/callables.h"

namespace fieldbake {

/// A piece of work's way to the progress bar. It is cheap to copy and to advance, from any thread.
class Progress {
 public:
  struct Counter {
    std::atomic<double> done = 0;  ///< from 0 to 1
    const std::atomic<bool>& is_abandoned;
  };

  /// Reports to nobody.
  Progress() = default;
  explicit Progress(Counter& counter) : counter_(&counter) {}

  /// That much more of this work is done; the shares should add up to 1, and go with the time taken.
  /// Work that turns out longer than it seemed may take some back with a negative share.
  /// Throws if the run has been abandoned, which is how long work is stopped.
  void advance(double share) const;

  /// For a step that makes up `share` of this work.
  Progress part(double share) const;

 private:
  Counter* counter_ = nullptr;
  double scale_ = 1;
};

/// As the plain `parallel_for`, for a loop that is the whole of `progress`.
void parallel_for(size_t count, size_t chunk, Progress progress, FunctionRef<void(size_t, size_t)> body);

}  // namespace fieldbake

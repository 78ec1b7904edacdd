// Loops over all cores whose results do not depend on how many there are.
#pragma once

#include <cstddef>
#include <memory>

#include "core/callables.h"

namespace fieldbake {

/// Calls `body(begin, end)` for each run of `chunk` indices in [0, count). The runs are the same for any
/// number of threads, and a single run stays on the calling thread.
void parallel_for(size_t count, size_t chunk, FunctionRef<void(size_t, size_t)> body);

/// The sum of `body(begin, end)` over the same runs, added in their order.
double parallel_sum(size_t count, size_t chunk, FunctionRef<double(size_t, size_t)> body);

/// While it lives, parallel work uses at most this many threads.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();

  /// How many threads parallel work may use now.
  static int current();

 private:
  struct Control;
  std::unique_ptr<Control> control_;
};

}  // namespace fieldbake

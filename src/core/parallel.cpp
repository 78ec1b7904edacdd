#include "core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <numeric>
#include <vector>

namespace fieldbake {

void parallel_for(size_t count, size_t chunk, FunctionRef<void(size_t, size_t)> body) {
  if (count <= chunk) {
    if (count > 0) body(0, count);
    return;
  }
  // Isolated, so that a thread waiting for this loop does not start some long, unrelated task.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(size_t{0}, (count + chunk - 1) / chunk,
                      [&](size_t run) { body(run * chunk, std::min(count, (run + 1) * chunk)); });
  });
}

double parallel_sum(size_t count, size_t chunk, FunctionRef<double(size_t, size_t)> body) {
  std::vector<double> sums((count + chunk - 1) / chunk);
  parallel_for(count, chunk, [&](size_t begin, size_t end) { sums[begin / chunk] = body(begin, end); });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

struct ThreadLimit::Control : tbb::global_control {
  explicit Control(int threads) : global_control(max_allowed_parallelism, threads) {}
};

ThreadLimit::ThreadLimit(int threads) : control_(std::make_unique<Control>(threads)) {}
ThreadLimit::~ThreadLimit() = default;

int ThreadLimit::current() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace fieldbake

#include "core/progress.h"

#include "core/error.h"
#include "core/parallel.h"

namespace fieldbake {

void Progress::advance(double share) const {
  if (!counter_) return;
  if (counter_->is_abandoned) throw already_reported();
  counter_->done.fetch_add(share * scale_, std::memory_order_relaxed);
}

Progress Progress::part(double share) const {
  Progress step = *this;
  step.scale_ *= share;
  return step;
}

void parallel_for(size_t count, size_t chunk, Progress progress, FunctionRef<void(size_t, size_t)> body) {
  parallel_for(count, chunk, [&](size_t begin, size_t end) {
    body(begin, end);
    progress.advance(double(end - begin) / double(count));
  });
}

}  // namespace fieldbake

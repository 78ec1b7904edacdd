#include "pipeline/job_context.h"

namespace fieldbake {

BatchState::BatchState(const BatchOptions& batch_options, Observer& batch_observer)
    : options(batch_options),
      observer(batch_observer),
      inputs(std::make_shared<InputStore>(options.most_memory, options.is_reading)) {
  if (options.cache) cache.emplace(*options.cache);
}

void BatchState::start_forecast(Phase phase) {
  forecast.emplace(stopping, [this, phase](double share, double seconds_left) {
    const std::scoped_lock lock(mutex);
    observer.progressed(phase, share, seconds_left);
  });
}

void JobContext::store(Digest key, std::string_view bytes) const {
  try {
    if (cache()) cache()->store(key, bytes);
  } catch (const Error& error) {
    if (options().shard) throw;
    warn({SourceLocation::of_file(*options().cache),
          "going on without storing: " + error.diagnostics().front().message});
  }
}

void JobContext::fail(const Error& error) const {
  const std::scoped_lock lock(batch_.mutex);
  if (report_.error) return;
  if (batch_.stopping && error.diagnostics().empty()) {  // its work was cut short
    report_.skipped = true;
    return;
  }
  if (!options().keep_going) batch_.stopping = true;
  report_.error = error.at(SourceLocation::of_file(request_.path));
  batch_.observer.failed(request_, *report_.error);
}

bool JobContext::should_stop() const {
  const std::scoped_lock lock(batch_.mutex);
  if (batch_.stopping && !report_.error) report_.skipped = true;
  return !report_.ok();
}

void JobContext::warn(const Diagnostic& warning) const {
  const Diagnostic placed{warning.location.source ? warning.location : SourceLocation::of_file(request_.path),
                          warning.message};
  const std::scoped_lock lock(batch_.mutex);
  if (batch_.said.insert(format_diagnostic(placed, "")).second) batch_.observer.warned(placed);
}

void JobContext::note(const std::string& message) const {
  const std::scoped_lock lock(batch_.mutex);
  batch_.observer.noted({SourceLocation::of_file(request_.path), message});
}

void JobContext::time(const std::string& stage, const Stopwatch& watch) const {
  const std::scoped_lock lock(batch_.mutex);
  batch_.observer.timed(request_.path.string() + ": " + stage, watch.seconds());
}

void JobContext::count(size_t computed, size_t cached) const {
  const std::scoped_lock lock(batch_.mutex);
  report_.computed += computed;
  report_.cached += cached;
}

void JobContext::wrote(const WrittenFile& file) const {
  const std::scoped_lock lock(batch_.mutex);
  batch_.observer.wrote(file);
}

}  // namespace fieldbake

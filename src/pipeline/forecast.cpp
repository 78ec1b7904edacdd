#include "pipeline/forecast.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace fieldbake {

Forecast::Timer::Timer(Forecast& forecast, const Step& step) : forecast_(forecast) {
  const std::scoped_lock lock(forecast.mutex_);
  running_ = forecast.running_.emplace(forecast.running_.end(), forecast.stage_of(step), step.guess,
                                       forecast.is_abandoned_);
}

Forecast::Timer::~Timer() {
  const std::scoped_lock lock(forecast_.mutex_);
  running_->account(1, 0);
  forecast_.running_.erase(running_);
}

Progress Forecast::Timer::progress() const { return Progress(running_->counter); }

void Forecast::Running::account(double now_done, double seconds) {
  const double work = (now_done - done) * guess;
  stage.work_left -= work;
  stage.pace.seconds += seconds;
  stage.pace.work += work;
  done = now_done;
}

Forecast::Forecast(const std::atomic<bool>& is_abandoned, Listener listener)
    : is_abandoned_(is_abandoned),
      listener_(std::move(listener)),
      sampler_([this](const std::stop_token& stop) { keep_sampling(stop); }) {}

void Forecast::expect(const Step& step) {
  const std::scoped_lock lock(mutex_);
  stage_of(step).work_left += step.guess;
}

Forecast::Stage& Forecast::stage_of(const Step& step) {
  return stages_.try_emplace(step.stage, Stage{step.kind}).first->second;
}

void Forecast::keep_sampling(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kInterval(100);
  const auto seconds = [](Clock::duration span) { return std::chrono::duration<double>(span).count(); };
  const Clock::time_point start = Clock::now();
  Clock::time_point now = start;
  std::unique_lock lock(mutex_);
  while (!alarm_.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
    const Clock::time_point before = std::exchange(now, Clock::now());
    for (Running& step : running_)
      step.account(std::min(step.counter.done.load(), 1.0), seconds(now - before) / double(running_.size()));
    // While nothing that runs has been measured, any figure would be made up.
    if (std::ranges::none_of(running_, [](const Running& step) { return step.stage.pace.is_known(); }))
      continue;
    const double passed = seconds(now - start), left = seconds_left();
    lock.unlock();
    listener_(passed / (passed + left), left);
    lock.lock();
  }
}

double Forecast::seconds_left() const {
  std::map<std::string_view, Pace> kinds;
  for (const auto& [name, stage] : stages_) {
    if (stage.pace.work <= 0) continue;
    kinds[stage.kind].seconds += stage.pace.seconds;
    kinds[stage.kind].work += stage.pace.work;
  }
  const Pace guessed{1, double(ThreadLimit::current())};
  double left = 0;
  for (const auto& [name, stage] : stages_) {
    const Pace& pace = stage.pace.is_known()          ? stage.pace
                       : kinds[stage.kind].is_known() ? kinds[stage.kind]
                                                      : guessed;
    left += std::max(stage.work_left, 0.0) * pace.seconds / pace.work;
  }
  return left;
}

}  // namespace fieldbake

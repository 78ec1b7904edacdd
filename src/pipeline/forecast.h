// The time that a batch still needs, from the measured pace of each of its stages.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "core/progress.h"

namespace fieldbake {

/// One frame's share of a stage, such as a bake, the picture or an output.
struct Step {
  std::string stage;  ///< the same for all frames and variants of a scene
  std::string kind;   ///< a stage that has not begun is taken to run at the pace of others of its kind
  double guess = 0;   ///< seconds on one thread, roughly; measurements scale it

  Step times(double factor) const { return {stage, kind, guess * factor}; }
};

/// A thread looks at the running steps ten times a second, as a sampling profiler would, and shares the time
/// that has passed among them. So a step pays only for an atomic addition.
class Forecast {
  struct Stage;
  struct Running;

 public:
  /// Hears the share of the time that has passed, and the seconds left, on the forecast's own thread.
  using Listener = std::function<void(double share, double seconds_left)>;

  /// The step runs for as long as this lives.
  class Timer {
   public:
    Timer(Forecast& forecast, const Step& step);
    Timer(const Timer&) = delete;
    ~Timer();

    Progress progress() const;

   private:
    Forecast& forecast_;
    std::list<Running>::iterator running_;
  };

  Forecast(const std::atomic<bool>& is_abandoned, Listener listener);

  void expect(const Step& step);
  /// An expected step turns out to need no work.
  void skip(const Step& step) { expect(step.times(-1)); }

 private:
  using Clock = std::chrono::steady_clock;

  /// Seconds that were measured, and the guessed seconds of the work done in them.
  struct Pace {
    double seconds = 0, work = 0;

    bool is_known() const { return seconds > 0 && work > 0; }
  };

  struct Stage {
    std::string kind;
    double work_left = 0;
    Pace pace;
  };

  struct Running {
    Stage& stage;
    double guess;
    Progress::Counter counter;
    double done = 0;  ///< as last seen

    Running(Stage& its_stage, double its_guess, const std::atomic<bool>& is_abandoned)
        : stage(its_stage), guess(its_guess), counter{0, is_abandoned} {}
    void account(double now_done, double seconds);
  };

  Stage& stage_of(const Step& step);
  void keep_sampling(const std::stop_token& stop);
  double seconds_left() const;

  const std::atomic<bool>& is_abandoned_;
  Listener listener_;
  std::mutex mutex_;
  std::condition_variable_any alarm_;
  std::map<std::string, Stage> stages_;
  std::list<Running> running_;
  std::jthread sampler_;
};

}  // namespace fieldbake

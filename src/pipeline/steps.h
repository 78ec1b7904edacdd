// A frame's work as the steps of a forecast.
#pragma once

#include "pipeline/forecast.h"
#include "pipeline/work_order.h"

namespace fieldbake {

/// Reading the scene at one time, and working out what to make.
Step planning_step();
Step step_of(const Frame& frame, const PlannedBake& bake);
Step step_of(const Frame& frame, const PlannedPicture& picture);
/// What comes before the picture's first tile.
Step preparing_step(const Frame& frame, const PlannedPicture& picture);
Step step_of(const WorkOrder& order, const PlannedOutput& output);

/// The steps of frames that run one after another. What is as it was in the frame before is not made again.
class Workload {
 public:
  void add(const WorkOrder& order);
  /// Tells the forecast of these frames, which follow those of `before`.
  void announce(Forecast& forecast, const Workload& before) const;

 private:
  /// All the steps of one stage.
  struct Series {
    Step first;
    std::optional<Digest> first_key, last_key;
    double later_guesses = 0;
  };

  void add(const Step& step, std::optional<Digest> key = {});

  std::map<std::string, Series> stages_;
};

}  // namespace fieldbake

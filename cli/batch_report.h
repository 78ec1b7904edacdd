// Shows a batch on the console, while it runs and when it is done.
#pragma once

#include "pipeline/batch.h"
#include "pipeline/job_context.h"

namespace fieldbake {

/// Errors, warnings, timings and progress; all go to stderr.
class ConsoleObserver : public Observer {
 public:
  ~ConsoleObserver() override;
  void failed(const SceneRequest& request, const Error& error) override;
  void warned(const Diagnostic& warning) override;
  void noted(const Diagnostic& note) override;
  void timed(const std::string& stage, double seconds) override;
  void progressed(Phase phase, double share, double seconds_left) override;

 private:
  Stopwatch watch_;
  std::set<std::string> said_;  ///< since every value of --each may meet the same error
};

/// Runs the batch, and prints each file written and a summary, or the JSON document.
std::vector<SceneReport> run_and_report(const std::vector<SceneRequest>& requests,
                                        const BatchOptions& options);

/// 0, or the highest code among the scenes that failed.
int exit_code_of(const std::vector<SceneReport>& reports);

}  // namespace fieldbake

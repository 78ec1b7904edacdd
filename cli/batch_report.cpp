#include "batch_report.h"

#include <fmt/core.h>

#include "console.h"
#include "core/text.h"
#include "formats/image/png_range.h"
#include "json.h"

namespace fieldbake {
namespace {

class ListingObserver final : public ConsoleObserver {
  void wrote(const WrittenFile& file) override {
    std::string facts = format_bytes(double(file.bytes));
    if (file.pages) facts += fmt::format(", {} x {} frames", (*file.pages)[0], (*file.pages)[1]);
    if (file.range) facts += ", range " + format_range(*file.range);
    print_line(fmt::format("{} ({})", file.path.string(), facts));
  }
};

Json json_of_scene(const SceneRequest& request, const SceneReport& report, Goal goal) {
  Json scene{{"scene", request.path.string()},
             {"ok", report.ok()},
             {"errors", report.error ? json_of(*report.error) : Json::array()}};
  if (!request.variant.empty()) scene["each"] = request.variant;
  if (report.skipped) scene["skipped"] = true;
  if (goal == Goal::kCheck) return scene;
  scene["outputs"] = Json::array();
  for (const WrittenFile& file : report.outputs) {
    scene["outputs"].push_back({{"path", file.path.string()}, {"bytes", file.bytes}});
    if (file.range) scene["outputs"].back()["range"] = {file.range->low, file.range->high};
  }
  scene["computed"] = report.computed;
  scene["cached"] = report.cached;
  scene["seconds"] = report.seconds;
  return scene;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string summary_of(const std::vector<SceneReport>& reports, const BatchOptions& options, double seconds) {
  size_t failed = 0, skipped = 0, files = 0, computed = 0, cached = 0;
  for (const SceneReport& report : reports) {
    failed += report.error ? 1 : 0;
    skipped += !report.error && report.skipped ? 1 : 0;
    files += report.outputs.size();
    computed += report.computed;
    cached += report.cached;
  }
  std::string text = counted(reports.size() - failed - skipped, "scene") + " ok";
  if (failed > 0) text += fmt::format(", {} failed", failed);
  if (skipped > 0) text += fmt::format(", {} not run (--keep-going runs them)", skipped);
  if (options.goal == Goal::kCheck) return text;
  text += fmt::format(": {} in {:.2f} s", counted(files, "file"), seconds);
  return options.cache ? fmt::format("{}; bakes and tiles: {} computed, {} cached", text, computed, cached)
                       : text;
}

}  // namespace

ConsoleObserver::~ConsoleObserver() { clear_progress(); }

void ConsoleObserver::failed(const SceneRequest& request, const Error& error) {
  if (!said_.insert(error.what()).second) return;
  print_error(error);
  if (!request.variant.empty())
    noted({SourceLocation::of_file(request.path), "that was with " + request.variant});
}

void ConsoleObserver::warned(const Diagnostic& warning) { print_message(warning, "warning"); }

void ConsoleObserver::noted(const Diagnostic& note) { print_message(note, "note"); }

void ConsoleObserver::timed(const std::string& stage, double seconds) {
  if (console_mode().verbose) print_message({{}, stage}, fmt::format("{:.3f} s", seconds));
}

void ConsoleObserver::progressed(Phase phase, double share, double seconds_left) {
  show_progress(phase == Phase::kChecking ? "checking: " : "", share, watch_.seconds(), seconds_left);
}

std::vector<SceneReport> run_and_report(const std::vector<SceneRequest>& requests,
                                        const BatchOptions& options) {
  const Stopwatch watch;
  ListingObserver observer;
  std::vector<SceneReport> reports = run_batch(requests, options, observer);
  if (reports.size() > 1 || reports.front().ok()) print_line(summary_of(reports, options, watch.seconds()));
  if (console_mode().json) {
    Json scenes = Json::array();
    for (size_t i = 0; i < reports.size(); ++i)
      scenes.push_back(json_of_scene(requests[i], reports[i], options.goal));
    print_json({{"scenes", std::move(scenes)}});
  }
  return reports;
}

int exit_code_of(const std::vector<SceneReport>& reports) {
  int code = 0;
  for (const SceneReport& report : reports)
    code = std::max(code, report.error ? int(report.error->fault()) : 0);
  return code;
}

}  // namespace fieldbake

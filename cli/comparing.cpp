#include "comparing.h"

#include <fmt/core.h>

#include "console.h"
#include "core/file.h"
#include "core/file_names.h"
#include "core/parallel.h"
#include "core/text.h"
#include "diff/folders.h"
#include "diff/reports.h"
#include "json.h"
#include "pipeline/job_context.h"
#include "values.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

/// Where `--heatmap` goes: one file for the worst result, or a folder with a file for each failure.
class HeatMaps {
 public:
  explicit HeatMaps(fs::path target) : target_(std::move(target)) {}

  bool is_one_file() const { return extension_of(target_) == ".png"; }

  void add(const Comparison& result) {
    if (result.pictures.heat.empty()) return;
    const std::pair rank{!result.ok(), result.measures.value_or(Measures{}).max_abs};
    if (!is_one_file() && !result.ok()) {
      write_bytes(target_ / (name_within(result.name) + ".png"), result.pictures.heat);
    } else if (worst_.empty() || rank > worst_rank_) {
      worst_ = result.pictures.heat;
      worst_rank_ = rank;
    }
  }

  void finish() const {
    if (!is_one_file()) return;
    if (worst_.empty()) {
      return print_message({SourceLocation::of_file(target_),
                            "not written: a heat map needs two pictures or grids of one shape"},
                           "warning");
    }
    write_bytes(target_, worst_);
  }

 private:
  static std::string name_within(const fs::path& name) { return stays_within(name) ? name : name.filename(); }

  fs::path target_;
  std::string worst_;
  std::pair<bool, double> worst_rank_;
};

/// Numbers that are not finite become null.
Json json_of_file(const Comparison& result) {
  Json file{
      {"path", result.name}, {"ok", result.ok()}, {"reason", result.reason}, {"warnings", result.warnings}};
  for (const char* key : {"max_abs", "rmse", "failing", "worst", "flip"}) file[key] = nullptr;
  if (!result.update.empty()) file["update"] = result.update;
  if (!result.measures) return file;
  const Measures& measures = *result.measures;
  file["max_abs"] = measures.max_abs;
  file["rmse"] = measures.rmse;
  file["failing"] = measures.failing;
  if (const std::optional<Worst>& worst = measures.worst) {
    file["worst"] = worst->at.empty() ? Json{{"at", worst->channel}, {"channel", nullptr}}
                                      : Json{{"at", worst->at}, {"channel", worst->channel}};
  }
  if (measures.flip) file["flip"] = *measures.flip;
  return file;
}

/// Equal files are listed only when asked for, and so are all that pass where goldens were updated.
void print_result(const Comparison& result, bool lists_updates) {
  const Measures measures = result.measures.value_or(Measures{});
  for (const std::string& warning : result.warnings)
    print_message({SourceLocation::of_file(result.name), warning}, "warning");
  if (result.error) {
    print_error(*result.error);
    print_line(fmt::format("{:8}{}", outcome_of(result), result.name));
  } else if (result.is_skipped) {
    print_line(fmt::format("{:8}{}: another scene failed first; --keep-going runs them all",
                           outcome_of(result), result.name));
  } else if (!result.reason.empty()) {
    print_line(fmt::format("{:8}{}: {}", outcome_of(result), result.name, result.reason));
  } else if ((measures.max_abs > 0 && !lists_updates) || console_mode().verbose) {
    print_line(fmt::format("{:8}{}: largest error {:.3g}, RMS {:.3g}{}", outcome_of(result), result.name,
                           measures.max_abs, measures.rmse,
                           measures.flip ? fmt::format(", mean FLIP {:.6f}", *measures.flip) : ""));
  }
}

}  // namespace

std::vector<Option> Comparing::options() {
  return {
      {"--abs", &abs_, "A", "A sample fails when off by more than A + R x |golden| (0)"},
      {"--rel", &rel_, "R", "The relative part of that limit (0)"},
      {"--allow", &allow_, "N|N%", "Tolerate that many failing pixels"},
      {"--hard", &hard_, "H", "No sample may be off by more than this"},
      {"--flip", &flip_, "MAX", "Bound the mean FLIP; alone, it replaces the limits above for R, G and B"},
      {"--noise", &noise_, "", "Also match two renders of one picture that differ only in their noise"},
      {"--exact", &exact_, "", "Make no allowance for pictures from another revision of the renderer"},
      {"--heatmap", &heatmap_, "FILE.png|DIR", "Show where the worst file differs, or where each one does"},
      {"--junit", &junit_, "FILE", "Write JUnit XML, for CI servers"},
      {"--html", &html_, "FILE", "Write one page with golden, actual, heat map and a wipe"},
  };
}

CompareLimits Comparing::limits() const {
  const auto number = [](std::string_view option, const std::optional<std::string>& text, double most) {
    return text ? std::optional(number_option(option, *text, 0, most)) : std::nullopt;
  };
  constexpr double kMost = 1e300;
  if (allow_ && !allowed_pixels(*allow_, 1)) {
    throw bad_input(
        fmt::format("--allow needs a whole count or a share from 0% to 100%, but got '{}'", *allow_));
  }
  return {number("--abs", abs_, kMost),
          number("--rel", rel_, kMost),
          allow_,
          number("--hard", hard_, kMost),
          number("--flip", flip_, 1),
          noise_ ? std::optional(true) : std::nullopt,
          exact_};
}

void Comparing::protect(const std::vector<fs::path>& files) const {
  if (heatmap_ && !extension_of(*heatmap_).empty() && !HeatMaps(*heatmap_).is_one_file()) {
    throw bad_input(fmt::format("--heatmap needs FILE.png or DIR/, but got '{}'", *heatmap_));
  }
  std::set<fs::path> reports;
  for (const std::optional<std::string>& report : {heatmap_, junit_, html_}) {
    if (report && report->empty()) throw bad_input("a report needs a file name");
    if (report && !reports.insert(resolved(*report)).second) {
      throw bad_input(SourceLocation::of_file(*report), "two reports would be written to this file");
    }
  }
  for (const fs::path& file : files) {
    if (!reports.empty() && reports.contains(resolved(file))) {
      throw bad_input(SourceLocation::of_file(file), "a report would overwrite this input");
    }
  }
}

std::vector<Comparison> Comparing::compare(const std::vector<FilePair>& pairs,
                                           const MemoryLimit& memory) const {
  std::vector<fs::path> files;
  for (const FilePair& pair : pairs) {
    if (pair.golden) files.push_back(*pair.golden);
    if (pair.actual) files.push_back(*pair.actual);
  }
  protect(files);

  // A few at a time, so that the pictures of a thousand failures are never all in memory.
  constexpr size_t kMostPageBytes = 100'000'000;
  const size_t group = size_t{4} * ThreadLimit::current();
  const Stopwatch watch;
  HeatMaps heat_maps(heatmap_.value_or(""));
  std::vector<Comparison> results(pairs.size());
  for (size_t first = 0, page_bytes = 0; first < pairs.size(); first += group) {
    const size_t count = std::min(group, pairs.size() - first);
    const auto page_has_room = [&] { return html_ && page_bytes < kMostPageBytes; };
    const Wanted wanted{.heat = heatmap_.has_value(), .evidence = page_has_room()};
    parallel_for(count, 1, [&](size_t i, size_t) {
      results[first + i] = compare_files(pairs[first + i], wanted, memory);
    });
    for (Comparison& result : std::span(results).subspan(first, count)) {
      if (heatmap_) heat_maps.add(result);
      // Assigning would keep the memory of the strings.
      if (result.ok() || !page_has_room()) std::exchange(result.pictures, {});
      page_bytes +=
          result.pictures.golden.size() + result.pictures.actual.size() + result.pictures.heat.size();
    }
    show_progress(double(first + count) / double(pairs.size()), watch.seconds());
  }
  clear_progress();
  heat_maps.finish();
  return results;
}

int Comparing::report(const std::vector<Comparison>& results, std::string_view command,
                      std::string_view title) const {
  const bool lists_updates =
      std::ranges::any_of(results, [](const auto& one) { return !one.update.empty(); });
  int code = 0;
  Json files = Json::array(), skipped = Json::array();
  for (const Comparison& result : results) {
    code = std::max(code, result.error ? int(result.error->fault()) : result.ok() ? 0 : 1);
    print_result(result, lists_updates);
    result.is_skipped ? skipped.push_back(result.name) : files.push_back(json_of_file(result));
  }
  print_line(summarize(results));
  if (junit_)
    write_file(*junit_, [&](Sink sink) { write_junit(results, fmt::format("fieldbake.{}", command), sink); });
  if (html_) write_file(*html_, [&](Sink sink) { write_html(results, title, sink); });
  if (console_mode().json)
    print_json({{"ok", code == 0}, {"files", std::move(files)}, {"skipped", std::move(skipped)}});
  return code;
}

}  // namespace fieldbake

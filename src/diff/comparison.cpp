#include "diff/comparison.h"

#include <fmt/core.h>

#include "core/file.h"
#include "core/text.h"
#include "diff/data_passes.h"
#include "diff/flip.h"
#include "diff/highlights.h"
#include "diff/illustrations.h"
#include "diff/json_values.h"
#include "diff/mismatch.h"
#include "diff/noise.h"
#include "diff/verdict.h"
#include "formats/volume/statistics.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

/// Where both files record a range, the values that their pixels stand for are compared.
Tolerance tolerance_for(const Contents& golden, const Contents& actual, const CompareLimits& limits) {
  const bool has_levels = golden.kind == Contents::kDisplay && actual.kind == Contents::kDisplay;
  Tolerance tolerance{limits.abs.value_or(0), limits.rel.value_or(0), has_levels ? kDisplayLevels : 0};
  if (golden.range && actual.range) {
    tolerance.golden_range = *golden.range;
    tolerance.actual_range = *actual.range;
  }
  return tolerance;
}

/// Two files whose parts and channels pair up.
class Measurement {
 public:
  Measurement(const Contents& golden, const Contents& actual, const CompareLimits& limits, bool keeps_heat)
      : golden_(golden), actual_(actual), limits_(limits), tolerance_(tolerance_for(golden, actual, limits)) {
    for (size_t part = 0; part < golden.parts.size(); ++part) add_samples(part, keeps_heat);
    if (!limits.flip || std::isinf(tally_.largest)) return;
    for (size_t part = 0; part < golden.parts.size(); ++part) add_flip(part);
  }

  const Tally& tally() const { return tally_; }

  Measures measures() const {
    Measures all{tally_.largest, std::sqrt(tally_.squares / double(tally_.samples)), tally_.failing,
                 tally_.pixels};
    if (flip_) all.flip = flip_->mean;
    if (tally_.largest == 0) return all;
    const Part& part = golden_.parts[tally_.part];
    const Channel& channel = part.channels[tally_.channel];
    all.worst = {part.coordinates(tally_.pixel),
                 golden_.parts.size() > 1 ? part.name + "/" + channel.name : channel.name,
                 worst_value(channel, tolerance_.golden_range),
                 worst_value(actual_.parts[tally_.part].channels[tally_.channel], tolerance_.actual_range)};
    return all;
  }

  /// FLIP's own map if that is all there is to see.
  std::string heat_map() const {
    const bool shows_flip = flip_ && tally_.failing == 0;
    const Part& part = golden_.parts[shows_flip ? flip_part_ : tally_.part];
    return shows_flip ? draw_flip(flip_->errors, part.data.width, part.data.height)
                      : draw_heat(heat_, part.data.width, part.height());
  }

 private:
  double worst_value(const Channel& channel, Interval range) const {
    if (!channel.integers.empty()) return channel.integers[tally_.pixel];
    const double sample = channel.values[tally_.pixel];
    return tolerance_.has_ranges() ? value_in_range(sample, range, tolerance_.levels) : sample;
  }

  void add_samples(size_t index, bool keeps_heat) {
    const ExrPart &expected = golden_.parts[index], &got = actual_.parts[index];
    const auto colors = ColorChannels::of(golden_, expected);
    const bool flip_judges =
        limits_.flip && !limits_.has_sample_limits() && colors && ColorChannels::of(actual_, got);
    std::vector<ChannelPair> channels;
    for (size_t c = 0; c < expected.channels.size(); ++c) {
      channels.push_back({&expected.channels[c], &got.channels[c],
                          !(flip_judges && colors->includes(expected.channels[c]))});
    }
    Buffer<float> heat(keeps_heat ? expected.data.pixels() : 0);
    Tally tally = compare_samples(channels, tolerance_, heat);
    tally.part = index;
    tally_.add(tally);
    if (tally_.part == index) heat_ = std::move(heat);
  }

  void add_flip(size_t index) {
    const ExrPart& part = golden_.parts[index];
    std::optional<Interval> shown;
    if (!tolerance_.shares_range()) shown = merge(tolerance_.golden_range, tolerance_.actual_range);
    const auto expected = ColorChannels::of(golden_, part, shown),
               got = ColorChannels::of(actual_, actual_.parts[index], shown);
    if (!expected || !got) return;
    const bool is_same = tally_.largest == 0 && golden_.kind == actual_.kind;
    Flip flip = is_same ? Flip{Buffer<float>(part.data.pixels(), 0)}
                        : measure_flip(part.data.width, part.data.height, *expected, *got);
    if (flip_ && flip.mean <= flip_->mean) return;
    flip_ = std::move(flip);
    flip_part_ = index;
  }

  const Contents &golden_, &actual_;
  const CompareLimits& limits_;
  Tolerance tolerance_;
  Tally tally_;
  Buffer<float> heat_;        ///< of the part with the largest error
  std::optional<Flip> flip_;  ///< of the part with the largest mean
  size_t flip_part_ = 0;
};

/// The test of noise looks only at codes, which say nothing if they stand for other values.
bool have_like_ranges(const Contents& golden, const Contents& actual) {
  if (!golden.range || !actual.range) return true;
  const std::string pass = actual.stamp ? actual.stamp->pass : golden.stamp ? golden.stamp->pass : "";
  const double slack = slack_of_png(pass).abs * (golden.range->high - golden.range->low);
  return std::max(std::abs(golden.range->low - actual.range->low),
                  std::abs(golden.range->high - actual.range->high)) <= slack;
}

/// Bakes have no noise: another seed makes another field, however fine its grain.
bool may_be_render(const Contents& file) {
  if (file.stamp) return true;
  return file.kind != Contents::kGrid && !file.range && !file.parts.front().texts.contains("fieldbake:size");
}

/// Gives pictures that break the limits a second hearing, if their noise is known to differ.
void allow_for_noise(const Contents& golden, const Contents& actual, const CompareLimits& limits,
                     Comparison& result) {
  if (!may_be_render(golden) && !may_be_render(actual)) return;
  const bool spans_revisions = !limits.is_exact && golden.revision() != actual.revision();
  const bool is_noisy = spans_revisions || limits.noise.value_or(false);
  if (is_noisy && !result.ok() && have_like_ranges(golden, actual) && std::isfinite(result.measures->max_abs))
    result.reason = find_change_beyond_noise(golden, actual);
  if (!spans_revisions || !result.ok()) return;
  result.is_outdated = true;
  result.warnings.push_back(fmt::format(
      "it is from revision {} of the renderer and its golden from revision {}, so they were only compared "
      "within their noise; `verify --update` renews the golden",
      actual.revision(), golden.revision()));
}

void compare_contents(const Contents& golden, const Contents& actual, const CompareLimits& limits,
                      Wanted wanted, Comparison& result) {
  result.reason = describe_mismatch(golden, actual, limits);
  if (!result.ok()) {
    if (wanted.evidence) draw_sides(golden, actual, {}, result.pictures);
    return;
  }
  const Measurement measurement(golden, actual, limits, wanted.heat || wanted.evidence);
  result.measures = measurement.measures();
  result.reason = find_fault(*result.measures, limits, golden.kind == Contents::kGrid ? "cells" : "pixels");
  allow_for_noise(golden, actual, limits, result);
  if (!result.ok()) result.reason += describe_other_range(golden, actual);
  if (result.ok() && limits.flip && !limits.has_sample_limits()) {
    if (auto warning = describe_change_beyond_flip(golden, actual, *limits.flip))
      result.warnings.push_back(*warning);
  }
  const bool gives_evidence = wanted.evidence && !result.ok();
  if (wanted.heat || gives_evidence) result.pictures.heat = measurement.heat_map();
  if (gives_evidence) draw_sides(golden, actual, measurement.tally(), result.pictures);
}

Contents decode(const fs::path& path, std::string_view bytes, const MemoryLimit& memory) {
  try {
    return decode_contents(extension_of(path), bytes, memory);
  } catch (const Error& error) {
    throw error.at(SourceLocation::of_file(path));
  }
}

void compare_both(const fs::path& golden, const fs::path& actual, const CompareLimits& limits, Wanted wanted,
                  const MemoryLimit& memory, Comparison& result) {
  const std::string expected = read_file(golden), got = read_file(actual);
  if (!is_decoded(golden) && !is_decoded(actual)) {
    const auto first = std::ranges::mismatch(expected, got).in1 - expected.begin();
    if (expected != got) result.reason = fmt::format("the bytes differ, from offset {}", first);
  } else if (extension_of(golden) == ".json" || extension_of(actual) == ".json") {
    compare_json({expected, SourceLocation::of_file(golden)}, {got, SourceLocation::of_file(actual)}, limits,
                 result);
  } else {
    // Equal bytes still have to decode, and to be free of NaN; but once is enough.
    const Contents first = decode(golden, expected, memory);
    if (expected == got) return compare_contents(first, first, limits, wanted, result);
    compare_contents(first, decode(actual, got, memory), limits, wanted, result);
  }
}

}  // namespace

bool is_decoded(const fs::path& path) {
  return extension_of(path) == ".json" || holds_samples(extension_of(path));
}

Comparison compare_files(const FilePair& files, Wanted wanted, const MemoryLimit& memory) {
  Comparison result{files.name};
  if (!files.golden || !files.actual) {
    result.reason = files.golden ? "missing: there is only its golden" : "its golden is missing";
    return result;
  }
  try {
    compare_both(*files.golden, *files.actual, files.limits, wanted, memory, result);
  } catch (...) {
    result.error = current_error();
    result.reason = result.error->what();
  }
  return result;
}

}  // namespace fieldbake

#include "diff/data_passes.h"

#include <fmt/core.h>

namespace fieldbake {
namespace {

constexpr double kRounding = 2e-5;
/// The tolerance bounds the median error, and ten times it the 99th percentile; both pictures have their own.
constexpr double kTolerances = 20;
constexpr double kEdgeShare = 0.01, kEdgePixels = 4;

/// How the tracer got there is no part of the picture.
constexpr DataSlack kAnything{kInfinity};

/// The size of what the camera sees: its interquartile ranges along the axes, summed.
double extent_of_positions(const ExrPart& part) {
  double extent = 0;
  for (const Channel& channel : part.channels) {
    if (!channel.name.starts_with("P.")) continue;
    std::vector<float> values;
    std::ranges::copy_if(channel.values, std::back_inserter(values), [](float value) { return value != 0; });
    std::ranges::sort(values);
    if (!values.empty()) extent += values[values.size() * 3 / 4] - values[values.size() / 4];
  }
  return extent;
}

/// The span of the pixel and its eight neighbours.
double contrast_at(const Rect& window, const Channel& channel, int x, int y) {
  double low = kInfinity, high = -kInfinity;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, window.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, window.width - 1); ++column) {
      const double value = channel.values[size_t(row) * window.width + column];
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  return high - low;
}

}  // namespace

std::optional<DataSlack> slack_of_channel(const ExrPart& part, const Channel& channel, double tolerance) {
  const std::string pass = channel.name.substr(0, channel.name.find('.'));
  const double angle = kRounding + kTolerances * tolerance;
  if (pass == "id" || pass == "status") return DataSlack{};
  if (pass == "steps") return kAnything;
  if (pass == "Z") return DataSlack{0, angle};
  if (pass == "P") return DataSlack{angle * extent_of_positions(part), kRounding};
  // Volumes are sampled at steps, whose places may differ.
  if (pass == "transmittance") return DataSlack{angle + 5e-3};
  for (const char* name : {"N", "direction", "deflection", "stmap", "shift", "motion", "redshift"}) {
    if (pass == name) return DataSlack{angle, angle};
  }
  return {};
}

DataSlack slack_of_png(std::string_view pass) {
  constexpr double kCodes = 2.5;  // one step of a colour map may move a channel by more than one code
  return pass == "steps" ? kAnything : DataSlack{kCodes / 255};
}

std::string find_change_in_data(const Rect& window, const Channel& golden, const Channel& actual,
                                const DataSlack& slack) {
  const double most_on_edges = kEdgePixels + kEdgeShare * double(window.pixels());
  double on_edges = 0;
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      const size_t i = size_t(y) * window.width + x;
      const double expected = golden.values[i], error = std::abs(actual.values[i] - expected);
      const double allowed = slack.abs + slack.rel * std::abs(expected);
      if (error <= allowed) continue;
      // A feature of one pixel shows in only one of the two, but a moved edge leaves flat pixels in both.
      const double contrast = std::max(contrast_at(window, golden, x, y), contrast_at(window, actual, x, y));
      if (error <= allowed + contrast && ++on_edges <= most_on_edges) continue;
      return fmt::format("more than rounding differs, at ({}, {}) in {}: {:.9g}, but the golden has {:.9g}",
                         window.x + x, window.y + y, golden.name, actual.values[i], expected);
    }
  }
  return {};
}

}  // namespace fieldbake

#include "diff/noise.h"

#include <fmt/core.h>

#include "diff/data_passes.h"
#include "diff/noise_score.h"

namespace fieldbake {
namespace {

/// Other seeds of the shipped scenes score under 6, and the least changes that the tests make, over 8.
constexpr double kMostScore = 7;

/// Light adds up in linear, premultiplied values, which a PNG does not hold.
LightPlane light_of(const Contents& contents, const ExrPart& part, const Channel& channel) {
  LightPlane plane{part.data.width, part.data.height, {channel.values.begin(), channel.values.end()}};
  if (contents.kind != Contents::kDisplay) return plane;
  constexpr double kCode = 1.0 / 255;
  const Channel* alpha = part.find("A");
  plane.rounding.assign(plane.values.size(), kCode);
  for (size_t i = 0; &channel != alpha && i < plane.values.size(); ++i) {
    const double linear = linear_from_srgb(plane.values[i]), cover = alpha ? alpha->values[i] : 1;
    plane.rounding[i] = linear_from_srgb(plane.values[i] + kCode) - linear;
    plane.values[i] = linear * cover;
  }
  return plane;
}

std::string find_change_in_light(const LightPlane& golden, const LightPlane& actual,
                                 const std::string& name) {
  const NoiseScore worst = score_against_noise(golden, actual);
  if (worst.score <= kMostScore) return {};
  return fmt::format(
      "more than noise differs in {}: the {} x {} pixels at ({}, {}) average {:.4g}, but the golden's {:.4g}",
      name, worst.window.width, worst.window.height, worst.window.x, worst.window.y, worst.actual,
      worst.golden);
}

}  // namespace

std::string find_change_beyond_noise(const Contents& golden, const Contents& actual) {
  const RenderStamp ours = actual.stamp.value_or(RenderStamp{}),
                    theirs = golden.stamp.value_or(RenderStamp{});
  const double tolerance = std::max(ours.tolerance, theirs.tolerance);
  const std::string& pass = ours.pass.empty() ? theirs.pass : ours.pass;
  const bool is_data_png = (golden.range || actual.range) && !pass.starts_with("six_way");
  for (size_t p = 0; p < golden.parts.size(); ++p) {
    const ExrPart &expected = golden.parts[p], &got = actual.parts[p];
    for (size_t c = 0; c < expected.channels.size(); ++c) {
      const Channel& channel = expected.channels[c];
      const std::optional<DataSlack> slack =
          is_data_png ? slack_of_png(pass) : slack_of_channel(expected, channel, tolerance);
      std::string change = slack ? find_change_in_data(expected.data, channel, got.channels[c], *slack)
                                 : find_change_in_light(light_of(golden, expected, channel),
                                                        light_of(actual, got, got.channels[c]), channel.name);
      if (!change.empty()) return change;
    }
  }
  return {};
}

}  // namespace fieldbake

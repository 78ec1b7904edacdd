#include "diff/highlights.h"

#include <fmt/core.h>

namespace fieldbake {
namespace {

double beyond_screen(double value) { return value - std::clamp(value, 0.0, 1.0); }

struct HiddenChange {
  double change = 0, light = 0;  ///< sums over the samples
  double shares = 0, samples = 0;
  double golden = 0, actual = 0;  ///< where it is largest

  void add(double expected, double got) {
    if (!std::isfinite(expected) || !std::isfinite(got)) return;
    const double size = std::max(std::abs(expected), std::abs(got));
    const double hidden = std::abs(beyond_screen(got) - beyond_screen(expected));
    light += size;
    ++samples;
    if (hidden == 0) return;
    change += hidden;
    shares += hidden / size;
    if (hidden <= std::abs(beyond_screen(actual) - beyond_screen(golden))) return;
    golden = expected;
    actual = got;
  }

  double share() const { return change > 0 ? std::max(change / light, shares / samples) : 0; }
};

}  // namespace

std::optional<std::string> describe_change_beyond_flip(const Contents& golden, const Contents& actual,
                                                       double limit) {
  if (golden.kind != Contents::kRadiance && actual.kind != Contents::kRadiance) return {};
  for (size_t p = 0; p < golden.parts.size(); ++p) {
    const Part &expected = golden.parts[p], &got = actual.parts[p];
    const auto colors = ColorChannels::of(golden, expected);
    HiddenChange hidden;
    for (size_t c = 0; colors && c < expected.channels.size(); ++c) {
      if (!colors->includes(expected.channels[c])) continue;
      for (size_t i = 0; i < expected.data.pixels(); ++i)
        hidden.add(expected.channels[c].values[i], got.channels[c].values[i]);
    }
    if (hidden.share() <= limit) continue;
    return fmt::format(
        "FLIP sees only values from 0 to 1, and those beyond changed by {:.3g}% of the picture, as from "
        "{:.6g} "
        "to {:.6g}; add a 'rel' limit to hold them too",
        100 * hidden.share(), hidden.golden, hidden.actual);
  }
  return {};
}

}  // namespace fieldbake

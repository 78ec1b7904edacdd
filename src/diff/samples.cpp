#include "diff/samples.h"

#include <numeric>

#include "core/parallel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

/// Pixels are taken in runs that fit the first-level cache. Sums keep a term for each place in the run, so
/// their order does not depend on the lane count.
constexpr size_t kRun = 512;
using Run = std::array<double, kRun>;

/// The usual case, and much the quickest to see. A NaN or an infinity never leaves a difference of 0.
bool is_same_and_finite(const ChannelPair& pair, size_t first, size_t count) {
  if (count < kRun || !pair.golden->integers.empty() || !pair.actual->integers.empty()) return false;
  for (size_t i = first; i < first + kRun; i += Floats::kCount) {
    if (any(!equal(Floats::load(&pair.actual->values[i]) - Floats::load(&pair.golden->values[i]), 0)))
      return false;
  }
  return true;
}

void load_run(const Channel& channel, size_t first, size_t count, Run& run) {
  std::fill(run.begin() + count, run.end(), 0);
  if (!channel.integers.empty()) {
    std::copy_n(&channel.integers[first], count, run.begin());
    return;
  }
  const float* values = &channel.values[first];
  size_t i = 0;
  for (; i + Doubles::kCount <= count; i += Doubles::kCount) {
    Doubles(hn::PromoteTo(Doubles::Tag(), hn::LoadU(hn::Rebind<float, Doubles::Tag>(), values + i)))
        .store(&run[i]);
  }
  std::copy(values + i, values + count, run.begin() + i);
}

/// From whole multiples of 1 / levels to the values that they stand for.
void apply_range(Interval range, double levels, size_t count, Run& run) {
  for (size_t i = 0; i < count; ++i) run[i] = value_in_range(run[i], range, levels);
}

struct Runs {
  Run golden, actual, errors, fails;
  Run squares{};
};

/// Sets `errors`, adds to `fails` and `squares`, and returns whether any error is above `record`.
bool judge_run(Runs& runs, const Tolerance tolerance, bool is_judged, double record) {
  const double levels = tolerance.shares_range()
                            ? tolerance.levels / (tolerance.golden_range.high - tolerance.golden_range.low)
                            : 0;
  Doubles largest = 0.0;
  for (size_t i = 0; i < kRun; i += Doubles::kCount) {
    const Doubles golden = Doubles::load(&runs.golden[i]), actual = Doubles::load(&runs.actual[i]);
    Doubles error = abs(actual - golden);
    if (levels > 0) error = round(error * levels) / levels;
    error = zero_unless(!equal(actual, golden), min(error, kInfinity));
    Mask<double> fails = equal(error, kInfinity);
    if (is_judged) fails = fails | (error > tolerance.abs + tolerance.rel * abs(golden));
    error.store(&runs.errors[i]);
    select(fails, 1, Doubles::load(&runs.fails[i])).store(&runs.fails[i]);
    (Doubles::load(&runs.squares[i]) + error * error).store(&runs.squares[i]);
    largest = max(largest, error);
  }
  return any(largest > record);
}

uint64_t count_fails(const Run& fails) {
  Doubles sum = 0.0;
  for (size_t i = 0; i < kRun; i += Doubles::kCount) sum += Doubles::load(&fails[i]);
  return uint64_t(hn::GetLane(hn::SumOfLanes(Doubles::Tag(), sum.raw)));  // exact in any order
}

}  // namespace

Tally compare_pixels(std::span<const ChannelPair> channels, const Tolerance& tolerance, size_t begin,
                     size_t end, std::span<float> heat) {
  Tally tally{.samples = (end - begin) * channels.size(), .pixels = end - begin};
  Runs runs;
  for (size_t first = begin; first < end; first += kRun) {
    const size_t count = std::min(kRun, end - first);
    const std::span<float> run_heat = heat.empty() ? heat : heat.subspan(first, count);
    std::ranges::fill(run_heat, 0);
    runs.fails.fill(0);
    for (size_t c = 0; c < channels.size(); ++c) {
      if (tolerance.shares_range() && is_same_and_finite(channels[c], first, count)) continue;
      load_run(*channels[c].golden, first, count, runs.golden);
      load_run(*channels[c].actual, first, count, runs.actual);
      if (tolerance.has_ranges()) {
        apply_range(tolerance.golden_range, tolerance.levels, count, runs.golden);
        apply_range(tolerance.actual_range, tolerance.levels, count, runs.actual);
      }
      if (judge_run(runs, tolerance, channels[c].is_judged, tally.largest)) {
        const auto worst = std::ranges::max_element(runs.errors);
        tally.add({.largest = *worst, .channel = c, .pixel = first + (worst - runs.errors.begin())});
      }
      for (size_t i = 0; i < run_heat.size(); ++i) run_heat[i] = std::max(run_heat[i], float(runs.errors[i]));
    }
    tally.failing += count_fails(runs.fails);
    for (size_t i = 0; i < run_heat.size(); ++i) run_heat[i] *= runs.fails[i] > 0 ? 1 : -1;
  }
  tally.squares = std::accumulate(runs.squares.begin(), runs.squares.end(), 0.0);
  return tally;
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

void Tally::add(const Tally& later) {
  squares += later.squares;
  samples += later.samples;
  pixels += later.pixels;
  failing += later.failing;
  if (later.largest <= largest) return;
  largest = later.largest;
  part = later.part;
  channel = later.channel;
  pixel = later.pixel;
}

Tally compare_samples(std::span<const ChannelPair> channels, const Tolerance& tolerance,
                      std::span<float> heat) {
  constexpr size_t kChunk = 65536;
  const size_t pixels = channels.front().golden->values.size();
  std::vector<Tally> tallies((pixels + kChunk - 1) / kChunk);
  parallel_for(pixels, kChunk, [&](size_t begin, size_t end) {
    tallies[begin / kChunk] = FIELDBAKE_DISPATCH(compare_pixels)(channels, tolerance, begin, end, heat);
  });
  Tally total;
  for (const Tally& tally : tallies) total.add(tally);
  return total;
}

}  // namespace fieldbake
#endif

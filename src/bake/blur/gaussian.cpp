#include "bake/blur/gaussian.h"

#include "simd/maths.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {

/// `weights[k]` is for both values that are k + 1 steps away. Summing differences from the middle one keeps a
/// constant to the bit. It reads and writes up to four vectors past `count`.
void convolve(const float* in, size_t count, size_t step, std::span<const float> weights, float* out) {
  constexpr size_t kChains = 4;  // independent sums, which hide the latency of an addition
  for (size_t at = 0; at < count; at += kChains * Floats::kCount) {
    std::array<Floats, kChains> middles, sums;
#pragma GCC unroll 4
    for (size_t c = 0; c < kChains; ++c) {
      middles[c] = Floats::load(in + at + c * Floats::kCount);
      sums[c] = 0.0F;
    }
    for (size_t k = weights.size(); k > 0; --k) {
#pragma GCC unroll 4
      for (size_t c = 0; c < kChains; ++c) {
        const float* middle = in + at + c * Floats::kCount;
        sums[c] += ((Floats::load(middle - k * step) - middles[c]) +
                    (Floats::load(middle + k * step) - middles[c])) *
                   weights[k - 1];
      }
    }
#pragma GCC unroll 4
    for (size_t c = 0; c < kChains; ++c) (middles[c] + sums[c]).store(out + at + c * Floats::kCount);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

constexpr size_t kOverrun = size_t{4} * kMostLanes;
/// How many neighbouring lines are copied out together, so that whole cache lines are used.
constexpr size_t kStripValues = 32;

/// For a line that repeats after `period` cells, so that no weight need be further out than half of that.
std::vector<float> weights_for(double deviation, int64_t period) {
  constexpr double kReach = 5.5;  // in deviations; what lies beyond is under a float's last place
  // A Gaussian as wide as the period is flat once it is wrapped.
  deviation = std::min(deviation, double(period));
  const auto reach = int64_t(std::round(kReach * deviation));
  std::vector<double> sums(std::min(reach, period / 2) + 1);
  double total = 1;
  for (int64_t k = 1; k <= reach; ++k) {
    const double weight = maths::exp(-0.5 * square(double(k) / deviation));
    sums[std::min(k % period, period - k % period)] += weight;
    total += 2 * weight;
  }
  std::vector<float> weights(sums.size() - 1);
  for (size_t k = 1; k < sums.size(); ++k) weights[k - 1] = float(sums[k] / total);
  return weights;
}

/// Neighbouring lines along the axis of the blur.
struct Strip {
  float* first;
  size_t width;  ///< the values that lie together, one from each line
  size_t step;   ///< from a value to the next in its line
  int64_t count;
};

/// A row holds one value of each line. Rows that lie in one piece are copied as one.
void copy_rows(const Strip& strip, const float* from, size_t from_step, float* to, size_t to_step) {
  const int64_t rows_at_once = strip.width == strip.step ? strip.count : 1;
  for (int64_t i = 0; i < strip.count; i += rows_at_once) {
    std::copy_n(from + i * from_step, rows_at_once * strip.width, to + i * to_step);
  }
}

/// One thread's work space.
class StripBlur {
 public:
  StripBlur(std::span<const float> weights, bool wraps) : weights_(weights), wraps_(wraps) {}

  void operator()(const Strip& strip) {
    const size_t width = strip.width, values = strip.count * width, margin = weights_.size() * width;
    padded_.resize(margin + values + margin + kOverrun, 0);
    blurred_.resize(values + kOverrun);
    float* rows = &padded_[margin];
    copy_rows(strip, strip.first, strip.step, rows, width);
    extend(strip, rows);
    FIELDBAKE_DISPATCH(convolve)(rows, values, width, weights_, blurred_.data());
    copy_rows(strip, blurred_.data(), width, strip.first, strip.step);
  }

 private:
  /// Fills the margins at both ends with the rows wrapped round, or else mirrored.
  void extend(const Strip& strip, float* rows) const {
    const auto row = [&](int64_t i) { return rows + i * int64_t(strip.width); };
    const int64_t last = strip.count - 1;
    for (int64_t k = 0; k < int64_t(weights_.size()); ++k) {
      std::copy_n(row(wraps_ ? last - k : k), strip.width, row(-1 - k));
      std::copy_n(row(wraps_ ? k : last - k), strip.width, row(last + 1 + k));
    }
  }

  std::span<const float> weights_;
  bool wraps_;
  Buffer<float> padded_, blurred_;
};

void blur_along(int axis, Grid& grid, double deviation, Progress progress) {
  const GridLayout& layout = grid.layout;
  const int64_t count = layout.size[axis], period = layout.tiles ? count : 2 * count;
  const std::vector<float> weights = weights_for(deviation / layout.cell_size()[axis], period);
  if (weights.empty()) return progress.advance(1);

  // The grid is a stack of slabs, in each of which `step` lines lie side by side.
  const size_t step = layout.index(axis == 0, axis == 1, axis == 2) * layout.channels, slab = step * count;
  const size_t strips_a_slab = (step - 1) / kStripValues + 1, strips = layout.values() / slab * strips_a_slab;
  const size_t strips_a_task = 1 + 65536 / (count * std::min(step, kStripValues));
  parallel_for(strips, strips_a_task, progress, [&](size_t begin, size_t end) {
    StripBlur blur_strip(weights, layout.tiles);
    for (size_t strip = begin; strip < end; ++strip) {
      const size_t line = strip % strips_a_slab * kStripValues;
      blur_strip({.first = &grid.values[strip / strips_a_slab * slab + line],
                  .width = std::min(kStripValues, step - line),
                  .step = step,
                  .count = count});
    }
  });
}

}  // namespace

void blur(Grid& grid, double deviation, Progress progress) {
  const int axes = grid.layout.dimensions;
  for (int axis = 0; axis < axes; ++axis) {
    blur_along(axis, grid, deviation, progress.part(1.0 / axes));
  }
}

}  // namespace fieldbake
#endif

#include "bake/blur/gaussian.h"

#include "simd/maths.h"

#define FIELDBAKE_KERNEL "bake/blur/gaussian.cpp"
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
  const auto reach = int64_t(kReach * deviation + 0.5);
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

void blur_along(int axis, Grid& grid, double deviation, Progress progress) {
  const GridLayout& layout = grid.layout;
  const int64_t count = layout.size[axis], period = layout.tiles ? count : 2 * count;
  const std::vector<float> weights = weights_for(deviation / layout.cell_size()[axis], period);
  if (weights.empty()) return progress.advance(1);
  const auto reach = int64_t(weights.size());
  const size_t step = layout.index(axis == 0, axis == 1, axis == 2) * layout.channels;
  const size_t strips = (step - 1) / kStripValues + 1, tasks = layout.values() / (step * count) * strips;

  parallel_for(
      tasks, 1 + 65536 / (count * std::min(step, kStripValues)), progress, [&](size_t begin, size_t end) {
        Buffer<float> padded, blurred;
        for (size_t task = begin; task < end; ++task) {
          const size_t column = task % strips * kStripValues, width = std::min(kStripValues, step - column);
          float* first = &grid.values[task / strips * step * count + column];
          padded.resize((count + 2 * reach) * width + kOverrun, 0);
          blurred.resize(count * width + kOverrun);
          float* middle = &padded[reach * width];
          // Lines that are no wider than a strip lie in one piece.
          const int64_t run = width == step ? count : 1;
          for (int64_t i = 0; i < count; i += run)
            std::copy_n(first + i * step, run * width, middle + i * width);
          for (int64_t k = 0; k < reach; ++k) {
            const int64_t below = layout.tiles ? count - 1 - k : k, above = count - 1 - below;
            std::copy_n(middle + below * width, width, middle - (k + 1) * width);
            std::copy_n(middle + above * width, width, middle + (count + k) * width);
          }
          FIELDBAKE_DISPATCH(convolve)(middle, count * width, width, weights, blurred.data());
          for (int64_t i = 0; i < count; i += run)
            std::copy_n(&blurred[i * width], run * width, first + i * step);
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

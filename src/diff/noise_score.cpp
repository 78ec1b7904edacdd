#include "diff/noise_score.h"

#include <numeric>

#include "core/parallel.h"
#include "core/vec.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

constexpr double kLevelSlack = 0.02;
/// Of the picture's mean. Without it, the last bits of a black corner would count.
constexpr double kDarkSlack = 2e-3;

struct WindowShape {
  int width, height, stride;
};

/// The thin ones fit the band that a moved edge leaves, wherever it lies.
constexpr std::array<WindowShape, 6> kShapes{
    {{3, 6, 1}, {6, 3, 1}, {4, 4, 2}, {8, 8, 2}, {16, 16, 4}, {32, 32, 8}}};

/// Light that comes in rare, bright samples is missing from most windows, whose own variance then says
/// nothing of it. This is the variance of such fireflies, pooled over the blocks round each pixel.
class Fireflies {
 public:
  /// Of the pixels in which `noisy` stands out above `other`, along every line through them; an edge does
  /// not.
  Fireflies(const LightPlane& noisy, const LightPlane& other)
      : width_(noisy.width),
        height_(noisy.height),
        columns_(width_ / kBlock + 1),
        sums_(size_t(columns_) * (height_ / kBlock + 1)) {
    const auto excess = [&](int x, int y) {
      const size_t i = size_t(std::clamp(y, 0, height_ - 1)) * width_ + std::clamp(x, 0, width_ - 1);
      return noisy.values[i] - other.values[i];
    };
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        double spike = excess(x, y);
        for (const auto& [dx, dy] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}})
          spike = std::min(spike, excess(x, y) - std::max(excess(x - dx, y - dy), excess(x + dx, y + dy)));
        sums_[size_t(y / kBlock) * columns_ + x / kBlock] += square(std::max(spike, 0.0));
      }
    }
  }

  double variance_around(const Rect& window) const {
    const int left = (window.x / kBlock - 1) * kBlock, top = (window.y / kBlock - 1) * kBlock;
    const Rect area = overlap({left, top, ((window.x + window.width - 1) / kBlock + 2) * kBlock - left,
                               ((window.y + window.height - 1) / kBlock + 2) * kBlock - top},
                              {0, 0, width_, height_});
    double sum = 0;
    for (int y = area.y; y < area.y + area.height; y += kBlock) {
      for (int x = area.x; x < area.x + area.width; x += kBlock)
        sum += sums_[size_t(y / kBlock) * columns_ + x / kBlock];
    }
    return sum / (area.width * area.height);
  }

 private:
  static constexpr int kBlock = 16;

  int width_, height_, columns_;
  std::vector<double> sums_;
};

/// Wallace's normal approximation to Student's t (1959).
double normal_score(double t, double freedom) {
  return std::sqrt(freedom * maths::log(1 + t * t / freedom) * (1 - 0.5 / freedom));
}

class PairedTest {
 public:
  PairedTest(const LightPlane& golden, const LightPlane& actual)
      : golden_(golden),
        actual_(actual),
        golden_fireflies_(golden, actual),
        actual_fireflies_(actual, golden),
        floor_(kDarkSlack * std::abs(std::accumulate(golden.values.begin(), golden.values.end(), 0.0)) /
               double(golden.values.size())) {}

  NoiseScore score(const Rect& window) const {
    double golden = 0, actual = 0, squares = 0, rounding = 0;
    for (int y = window.y; y < window.y + window.height; ++y) {
      for (size_t i = size_t(y) * golden_.width + window.x, end = i + window.width; i < end; ++i) {
        golden += golden_.values[i];
        actual += actual_.values[i];
        squares += square(actual_.values[i] - golden_.values[i]);
        if (!golden_.rounding.empty()) rounding += golden_.rounding[i];
      }
    }
    const double count = window.width * window.height, change = (actual - golden) / count;
    const double level = std::max(std::abs(golden), std::abs(actual)) / count;
    const double excess = std::abs(change) - kLevelSlack * level - rounding / count - floor_;
    if (!(excess > 0)) return {};

    const double freedom = std::max(count - 1, 1.0);
    const double variance =
        std::max({(squares - count * square(change)) / freedom, square(1e-6 * change),
                  (change > 0 ? golden_fireflies_ : actual_fireflies_).variance_around(window)});
    // Too few pixels give no variance to speak of, so theirs are held to the slack alone.
    const double sure = count < 4 ? kInfinity : normal_score(excess / std::sqrt(variance / count), freedom);
    return {sure, window, golden / count, actual / count};
  }

 private:
  const LightPlane &golden_, &actual_;
  Fireflies golden_fireflies_, actual_fireflies_;
  double floor_;
};

/// Windows start at every `stride` pixels, and a last one ends at the border.
int window_count(int size, int extent, int stride) { return (size - extent + stride - 1) / stride + 1; }

}  // namespace

NoiseScore score_against_noise(const LightPlane& golden, const LightPlane& actual) {
  const PairedTest test(golden, actual);
  NoiseScore worst;
  for (const WindowShape& shape : kShapes) {
    const int width = std::min(shape.width, golden.width), height = std::min(shape.height, golden.height);
    std::vector<NoiseScore> rows(window_count(golden.height, height, shape.stride));
    parallel_for(rows.size(), 1, [&](size_t row, size_t) {
      const int y = std::min(int(row) * shape.stride, golden.height - height);
      for (int i = 0; i < window_count(golden.width, width, shape.stride); ++i) {
        const NoiseScore one =
            test.score({std::min(i * shape.stride, golden.width - width), y, width, height});
        if (one.score > rows[row].score) rows[row] = one;
      }
    });
    for (const NoiseScore& row : rows) worst = row.score > worst.score ? row : worst;
  }
  return worst;
}

}  // namespace fieldbake

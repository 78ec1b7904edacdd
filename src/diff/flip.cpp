#include "diff/flip.h"

#include <numeric>

#include "core/parallel.h"
#include "diff/flip_filters.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

using Taps = FlipFilters::Taps;
constexpr int kRadius = FlipFilters::kRadius;

/// XYZ is always relative to the D65 white here, so white is (1, 1, 1).
constexpr Mat3 kXyzFromRgb =
    Mat3::diagonal({1 / 0.950428545, 1, 1 / 1.088900371}) * Mat3{{{{0.412386563, 0.357591491, 0.180450491},
                                                                   {0.212636822, 0.715182982, 0.072180196},
                                                                   {0.019330620, 0.119197164, 0.950372587}}}};
/// The paper's YyCxCz, less the scales and the offset that its filters do not see.
constexpr Mat3 kOpponentFromRgb = Mat3{{{{0, 1, 0}, {1, -1, 0}, {0, 1, -1}}}} * kXyzFromRgb;
constexpr Mat3 kRgbFromOpponent = inverse(kOpponentFromRgb);

HWY_INLINE Floats3 transform(const Mat3& m, const Floats3& v) {
  const auto row = [&](int i) { return Floats3{float(m.rows[i].x), float(m.rows[i].y), float(m.rows[i].z)}; };
  return {dot(row(0), v), dot(row(1), v), dot(row(2), v)};
}

/// CIELAB, with chroma that fades in the dark (the Hunt effect).
Floats3 hunt_lab(const Floats3& rgb) {
  constexpr float kDelta = 6.0F / 29;
  const auto response = [&](Floats t) {
    return select(t > kDelta * kDelta * kDelta, pow(t, 1.0F / 3), t / (3 * kDelta * kDelta) + 4.0F / 29);
  };
  const Floats3 xyz = transform(kXyzFromRgb, {clamp(rgb.x, 0, 1), clamp(rgb.y, 0, 1), clamp(rgb.z, 0, 1)});
  const Floats y = response(xyz.y), lightness = 116 * y - 16;
  return {lightness, 5 * lightness * (response(xyz.x) - y), 2 * lightness * (y - response(xyz.z))};
}

HWY_INLINE Floats hypotenuse(Floats a, Floats b) { return sqrt(a * a + b * b); }

/// The HyAB distance, compressed.
Floats color_distance(const Floats3& rgb, const Floats3& other) {
  const Floats3 d = hunt_lab(rgb) - hunt_lab(other);
  return pow(abs(d.x) + hypotenuse(d.y, d.z), 0.7F);
}

/// Some rows of one picture in opponent colours, with its edge pixels repeated around them.
class Strip {
 public:
  struct Seen {
    Floats3 rgb;
    Floats edge, point;
  };

  Strip(int width, int height, int top, int bottom, ShownColors colors)
      : top_(top), stride_((width + 2 * kRadius) / Floats::kCount * Floats::kCount + 2 * Floats::kCount) {
    for (Buffer<float>& plane : planes_) plane.resize(stride_ * (bottom - top + 2 * kRadius));
    for (Buffer<float>& column : columns_) column.resize(stride_);
    size_t i = 0;
    for (int y = top - kRadius; y < bottom + kRadius; ++y) {
      const size_t row = size_t(std::clamp(y, 0, height - 1)) * width;
      for (int x = -kRadius; x < int(stride_) - kRadius; ++x, ++i) {
        const Vec3 opponent = kOpponentFromRgb * colors(row + std::clamp(x, 0, width - 1));
        for (int c = 0; c < 3; ++c) planes_[c][i] = float(opponent[c]);
      }
    }
  }

  /// The vertical half of every filter, for row `y`.
  void filter_down(int y, const FlipFilters& f) {
    const auto down = [&](int column, int plane, const Taps& taps) {
      const float* first = &planes_[plane][(y - top_) * stride_];
      for (size_t x = 0; x < stride_; x += Floats::kCount)
        convolve(first + x, stride_, taps).store(&columns_[column][x]);
    };
    down(kAchromatic, 0, f.achromatic);
    down(kRedGreen, 1, f.red_green);
    down(kWide, 2, f.blue_yellow_wide);
    down(kNarrow, 2, f.blue_yellow_narrow);
    down(kSmooth, 0, f.smooth);
    down(kEdge, 0, f.edge);
    down(kPoint, 0, f.point);
  }

  /// The horizontal half, for the pixels of that row from `x` on.
  Seen filter_across(int x, const FlipFilters& f) const {
    const auto across = [&](int column, const Taps& taps) { return convolve(&columns_[column][x], 1, taps); };
    const Floats3 opponent{across(kAchromatic, f.achromatic), across(kRedGreen, f.red_green),
                           across(kWide, f.blue_yellow_wide) + across(kNarrow, f.blue_yellow_narrow)};
    return {transform(kRgbFromOpponent, opponent),
            hypotenuse(across(kSmooth, f.edge), across(kEdge, f.smooth)),
            hypotenuse(across(kSmooth, f.point), across(kPoint, f.smooth))};
  }

 private:
  enum { kAchromatic, kRedGreen, kWide, kNarrow, kSmooth, kEdge, kPoint, kColumns };

  static Floats convolve(const float* first, size_t step, const Taps& taps) {
    Floats sum = 0.0F;
    for (size_t i = 0; i < taps.size(); ++i) sum += taps[i] * Floats::load(first + i * step);
    return sum;
  }

  int top_;
  size_t stride_;
  std::array<Buffer<float>, 3> planes_;
  std::array<Buffer<float>, kColumns> columns_;
};

/// `widest` is the distance from green to blue, the largest that there is.
Floats flip_error(const Strip::Seen& a, const Strip::Seen& b, Floats widest) {
  // The first 40% of the distances take up 95% of the range.
  constexpr float kKneeIn = 0.4F, kKneeOut = 0.95F;
  const Floats share = color_distance(a.rgb, b.rgb) / widest;
  const Floats color = select(share < kKneeIn, share * (kKneeOut / kKneeIn),
                              kKneeOut + (share - kKneeIn) * ((1 - kKneeOut) / (1 - kKneeIn)));
  const Floats feature =
      sqrt(max(abs(a.edge - b.edge), abs(a.point - b.point)) / std::numbers::sqrt2_v<float>);
  return min(pow(color, 1 - feature), 1);
}

}  // namespace

void flip_rows(int width, int height, int top, int bottom, ShownColors golden, ShownColors actual,
               const FlipFilters& filters, float* errors) {
  Strip first(width, height, top, bottom, golden), second(width, height, top, bottom, actual);
  const Floats widest = color_distance({0.0F, 1.0F, 0.0F}, {0.0F, 0.0F, 1.0F});
  Buffer<float> row(width + Floats::kCount);
  for (int y = top; y < bottom; ++y) {
    first.filter_down(y, filters);
    second.filter_down(y, filters);
    for (int x = 0; x < width; x += Floats::kCount) {
      flip_error(first.filter_across(x, filters), second.filter_across(x, filters), widest).store(&row[x]);
    }
    std::copy_n(row.begin(), width, errors + size_t(y) * width);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

Flip measure_flip(int width, int height, ShownColors golden, ShownColors actual) {
  static const FlipFilters kFilters;
  Flip flip{Buffer<float>(size_t(width) * height)};
  float* errors = flip.errors.data();
  const double sum = parallel_sum(height, 128, [&](size_t top, size_t bottom) {
    FIELDBAKE_DISPATCH(flip_rows)(width, height, int(top), int(bottom), golden, actual, kFilters, errors);
    return std::accumulate(errors + top * width, errors + bottom * width, 0.0);
  });
  flip.mean = sum / double(flip.errors.size());
  return flip;
}

}  // namespace fieldbake
#endif

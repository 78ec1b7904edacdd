#include "bake/noise/sheet.h"

#include "bake/noise/block.h"

#define FIELDBAKE_KERNEL "bake/noise/sheet.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

#include "bake/noise/lattice.inl"

#include "bake/noise/cubic.inl"
#include "bake/noise/simplex.inl"

/// A block's rows, and a margin.
constexpr size_t kMostRows = Block::kLargest[1] + 2;

/// Sums the octaves in strips one vector wide, which stay in the nearest cache.
template <class T, int kDimensions, bool kSlopes>
void sum_octaves(const Fractal& fractal, std::span<const LatticeAxes<T>> axes, size_t width, Sheet<T>& values,
                 SlopeSheets* slopes) {
  const size_t rows = axes[0][1].below.size();
  // Folded octaves are summed as |n|. Since the weights add up to 1, the rest of the fold can wait.
  const bool folds = fractal.fold != FractalKind::kFbm;
  const T stretch = !folds                                 ? 1
                    : fractal.fold == FractalKind::kBillow ? 2
                                                           : -2,
          lift = folds ? -stretch / 2 : 0;
  const T amplitude = T(fractal.amplitude);

  std::array<Jet<T>, kMostRows> sums;
  std::fill_n(sums.begin(), rows, Jet<T>::zero());
  const auto add = [&](size_t row, Jet<T> n) HWY_ATTR {
    if (folds) {
      const Lanes<T> sign = zero_unless(n.value > 0, 1) - zero_unless(n.value < 0, 1);
      n = {abs(n.value), n.dx * sign, n.dy * sign, n.dz * sign};
    }
    sums[row].value += n.value;
    if constexpr (kSlopes) {
      sums[row].dx += n.dx;
      sums[row].dy += n.dy;
      sums[row].dz += n.dz;
    }
  };

  for (size_t column = 0; column < width; column += Lanes<T>::kCount) {
    for (size_t k = 0; k < axes.size(); ++k) {
      if (fractal.kind == NoiseKind::kSimplex) {
        simplex_strip<T, kDimensions>(fractal, fractal.octaves[k], axes[k], column, add);
      } else {
        cubic_strip<T, kDimensions>(fractal, fractal.octaves[k], axes[k], column, add);
      }
    }
    for (size_t row = 0; row < rows; ++row) {
      const Jet<T> sum = sums[row];
      sums[row] = Jet<T>::zero();
      (clamp(sum.value * stretch + lift, -1, 1) * amplitude).store(values[row] + column);
      if constexpr (kSlopes) {
        (sum.dx * (stretch * amplitude)).store((*slopes)[0][row] + column);
        (sum.dy * (stretch * amplitude)).store((*slopes)[1][row] + column);
        (sum.dz * (stretch * amplitude)).store((*slopes)[2][row] + column);
      }
    }
  }
}

template <class T, bool kSlopes>
auto kernel_for(const Fractal& fractal) {
  return fractal.dimensions == 3 ? sum_octaves<T, 3, kSlopes> : sum_octaves<T, 2, kSlopes>;
}

}  // namespace

void float_sheet(const Fractal& fractal, std::span<const LatticeAxes<float>> axes, size_t width,
                 Sheet<float>& values, SlopeSheets* slopes) {
  const auto kernel = slopes ? kernel_for<float, true>(fractal) : kernel_for<float, false>(fractal);
  kernel(fractal, axes, width, values, slopes);
}

void double_sheet(const Fractal& fractal, std::span<const LatticeAxes<double>> axes, size_t width,
                  Sheet<double>& values) {
  kernel_for<double, false>(fractal)(fractal, axes, width, values, nullptr);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

template <class T>
SheetNoise<T>::SheetNoise(const Fractal& fractal, std::span<const double> xs, std::span<const double> ys)
    : fractal_(&fractal), width_(xs.size()), octaves_(fractal.octaves.size()) {
  for (size_t k = 0; k < octaves_.size(); ++k) {
    octaves_[k][0].locate(fractal, fractal.octaves[k], 0, xs, Sheet<T>::padded(width_));
    octaves_[k][1].locate(fractal, fractal.octaves[k], 1, ys, ys.size());
  }
}

template <class T>
void SheetNoise<T>::evaluate(double z, Sheet<T>& values, [[maybe_unused]] SlopeSheets* slopes) {
  for (size_t k = 0; k < octaves_.size(); ++k) {
    octaves_[k][2].locate(*fractal_, fractal_->octaves[k], 2, {&z, 1}, 1);
  }
  if constexpr (std::is_same_v<T, float>) {
    FIELDBAKE_DISPATCH(float_sheet)(*fractal_, octaves_, width_, values, slopes);
  } else {
    FIELDBAKE_DISPATCH(double_sheet)(*fractal_, octaves_, width_, values);
  }
}

template class SheetNoise<float>;
template class SheetNoise<double>;

}  // namespace fieldbake
#endif

#include "bake/noise/sheet.h"

#include "bake/noise/block.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

#include "bake/noise/lattice.inl"
#include "bake/noise/strip.inl"

#include "bake/noise/cubic.inl"
#include "bake/noise/simplex.inl"
#include "bake/noise/worley.inl"

/// A block's rows, and a margin.
constexpr size_t kMostRows = Block::kLargest[1] + 2;

template <class T, int kDimensions>
void sum_octaves(const Fractal& fractal, std::span<OctaveTables<T>> tables, size_t width,
                 const SheetParts<T>& parts) {
  const size_t height = tables[0].axes[1].below.size();
  std::array<typename StripSums<T>::Row, kMostRows> rows;
  std::fill_n(rows.begin(), height, typename StripSums<T>::Row{T(0), T(0), T(0), T(0)});
  StripSums<T> sums{rows.data(), 0, fractal.fold != FractalKind::kFbm};
  for (int part = 0; part < 4; ++part) sums.wanted |= parts[part] ? 1U << part : 0;

  // Since the weights add up to 1, all of a fold but its |n| can wait until the end.
  const T stretch = !sums.folds ? 1 : fractal.fold == FractalKind::kBillow ? 2 : -2;
  const T lift = sums.folds ? -stretch / 2 : 0, amplitude = T(fractal.amplitude);

  for (size_t column = 0; column < width; column += Lanes<T>::kCount) {
    for (size_t k = 0; k < tables.size(); ++k) {
      if (fractal.kind == NoiseKind::kSimplex) {
        simplex_strip<T, kDimensions>(fractal, fractal.octaves[k], tables[k].axes, column, sums);
      } else if (fractal.kind == NoiseKind::kWorley) {
        worley_strip<T, kDimensions>(fractal, fractal.octaves[k], tables[k].axes, column, sums);
      } else {
        cubic_strip<T, kDimensions>(fractal, fractal.octaves[k], tables[k], column, sums);
      }
    }
    for (int part = 0; part < 4; ++part) {
      if (!parts[part]) continue;
      T* out = (*parts[part])[0] + column;
      for (size_t row = 0; row < height; ++row, out += padded(width)) {
        const Lanes<T> sum = rows[row][part] * stretch;
        ((part == 0 ? clamp(sum + lift, -1, 1) : sum) * amplitude).store(out);
        rows[row][part] = T(0);
      }
    }
  }
}

}  // namespace

template <class T>
void sum_sheet(const Fractal& fractal, std::span<OctaveTables<T>> tables, size_t width,
               const SheetParts<T>& parts) {
  (fractal.dimensions == 3 ? sum_octaves<T, 3> : sum_octaves<T, 2>)(fractal, tables, width, parts);
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

/// The lines of an octave with more lattice cells down a sheet would take much memory, and serve few slices.
constexpr size_t kMostKeptSpans = 34;

template <class T>
SheetNoise<T>::SheetNoise(const Fractal& fractal, std::span<const double> xs, std::span<const double> ys)
    : fractal_(&fractal), width_(xs.size()), octaves_(fractal.octaves.size()) {
  for (size_t k = 0; k < octaves_.size(); ++k) {
    OctaveTables<T>& tables = octaves_[k];
    tables.axes[0].locate(fractal, fractal.octaves[k], 0, xs, padded(width_));
    tables.axes[1].locate(fractal, fractal.octaves[k], 1, ys, ys.size());
    if (fractal.dimensions == 2 || fractal.kind == NoiseKind::kSimplex || fractal.kind == NoiseKind::kWorley)
      continue;

    const auto& cells = tables.axes[1].below;
    size_t spans = 1;
    for (size_t row = 1; row < cells.size(); ++row) spans += cells[row] != cells[row - 1];
    // A span has two planes at most, and a plane two lines.
    if (spans <= kMostKeptSpans) tables.kept_per_column = spans * 4 * kLineTerms;
    tables.lines.resize(tables.kept_per_column * padded(width_));
  }
}

template <class T>
void SheetNoise<T>::evaluate(double z, const SheetParts<T>& parts) {
  for (size_t k = 0; k < octaves_.size(); ++k) {
    OctaveTables<T>& tables = octaves_[k];
    LatticeAxis<T>& axis = tables.axes[2];
    const bool is_first = axis.below.empty();
    const LatticeKey<T> before = is_first ? 0 : axis.below[0];
    axis.locate(*fractal_, fractal_->octaves[k], 2, {&z, 1}, 1);
    tables.has_lines = !tables.lines.empty() && !is_first && axis.below[0] == before;
  }
  FIELDBAKE_DISPATCH(sum_sheet<T>)(*fractal_, octaves_, width_, parts);
}

template class SheetNoise<float>;
template class SheetNoise<double>;

}  // namespace fieldbake
#endif

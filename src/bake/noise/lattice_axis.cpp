#include "bake/noise/lattice_axis.h"

namespace fieldbake {
namespace {

constexpr double kKeyRange = 4294967296.0;

/// For whole numbers; from 0 up to `period`.
double modulo(double n, double period) {
  return n >= 0 && n < period ? n : std::clamp(n - period * std::floor(n / period), 0.0, period - 1);
}

uint32_t low_bits(double whole) { return uint32_t(modulo(whole, kKeyRange)); }

}  // namespace

double lattice_modulo(double n, double period) { return modulo(n, period > 0 ? period : kKeyRange); }

template <class T>
void LatticeAxis<T>::locate(const Fractal& fractal, const Octave& octave, int axis,
                            std::span<const double> points, size_t length) {
  const auto resize = [length](auto&... tables) { (tables.resize(length), ...); };
  const double frequency = octave.frequency[axis], period = octave.period[axis];
  const Split corner = octave.corner[axis];
  const uint32_t stride = kKeyStrides[axis];

  if (fractal.kind == NoiseKind::kSimplex) {
    resize(below, fraction, slant_key, slant_fraction);
    const bool is_3d = fractal.dimensions == 3;
    const double share = is_3d ? kSimplexSlant<3> : kSimplexSlant<2>;
    const uint32_t diagonal = kKeyStrides[0] + kKeyStrides[1] + (is_3d ? kKeyStrides[2] : 0);
    const Split corner_slant = Split{} + corner.whole * share;
    for (size_t i = 0; i < points.size(); ++i) {
      const double along = corner.fraction + frequency * points[i];
      const Split q = Split{} + along, slant = Split{0, corner_slant.fraction} + along * share;
      below[i] = (low_bits(corner.whole) + low_bits(q.whole)) * stride;
      fraction[i] = T(q.fraction);
      slant_key[i] = (low_bits(corner_slant.whole) + low_bits(slant.whole)) * diagonal;
      slant_fraction[i] = T(slant.fraction);
    }
    return;
  }

  resize(below, fraction, above, fade, fade_slope);
  if (fractal.kind == NoiseKind::kWorley) resize(before);
  const double wrap = period > 0 ? period : kKeyRange;
  const Split start{modulo(corner.whole, wrap), corner.fraction};
  for (size_t i = 0; i < points.size(); ++i) {
    const auto [cell, t] = start + frequency * points[i];
    below[i] = low_bits(modulo(cell, wrap)) * stride;
    above[i] = low_bits(modulo(modulo(cell, wrap) + 1, wrap)) * stride;
    if (!before.empty()) before[i] = low_bits(modulo(modulo(cell, wrap) - 1, wrap)) * stride;
    fraction[i] = T(t);
    fade[i] = T(fieldbake::fade(t));
    fade_slope[i] = T(30 * square(t * (1 - t)));
  }
}

template struct LatticeAxis<float>;
template struct LatticeAxis<double>;

}  // namespace fieldbake

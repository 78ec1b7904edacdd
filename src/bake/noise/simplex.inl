// Simplex noise (Perlin 2001), on a lattice of triangles or tetrahedra.

/// A lattice point's reach, squared. Any more would cross into simplices that do not count the point, and the
/// noise would jump at their faces.
inline constexpr double kReach2 = 0.5;

/// Just under one over the greatest sum that unit gradients can give.
template <int kDimensions>
inline constexpr double kSimplexScale = kDimensions == 2 ? 99.2 : 107.6;

/// At `slanted` lattice coordinates from the point `key`; they are from 0 to 4. Slopes are by lattice cell.
template <class T, int kDimensions>
HWY_INLINE Jet<T> simplex(const Lattice<T>& lattice, KeyLanes<T> key, Gradient<T> slanted) {
  using Key = LatticeKey<T>;
  constexpr T kUnslant = T(kDimensions == 2 ? (3 - std::numbers::sqrt3) / 6 : 1.0 / 6);
  constexpr T kLastPlaceIsOne = 1 / std::numeric_limits<T>::epsilon();

  Lanes<T> sum = T(0);
#pragma GCC unroll 3
  for (int axis = 0; axis < kDimensions; ++axis) {
    const Lanes<T> whole = floor(slanted[axis]);
    key += times(bit_cast<Key>(whole + kLastPlaceIsOne) & 7, kKeyStrides[axis]);
    slanted[axis] -= whole;
    sum += slanted[axis];
  }

  // The simplex's corners step along the axes from the largest fraction down. Ties go to the earlier axis,
  // so that the order is a true one on the diagonals too.
  Gradient<T> rank{T(0), T(0), T(0)};
#pragma GCC unroll 3
  for (int a = 0; a < kDimensions; ++a) {
#pragma GCC unroll 3
    for (int b = a + 1; b < kDimensions; ++b) {
      const Lanes<T> b_leads = zero_unless(slanted[b] > slanted[a], 1);
      rank[a] += b_leads;
      rank[b] += 1 - b_leads;
    }
  }

  Jet<T> jet = Jet<T>::zero();
#pragma GCC unroll 4
  for (int corner = 0; corner <= kDimensions; ++corner) {
    KeyLanes<T> corner_key = key;
    Gradient<T> d{T(0), T(0), T(0)};
#pragma GCC unroll 3
    for (int axis = 0; axis < kDimensions; ++axis) {
      const Mask<T> stepped = rank[axis] < T(corner);
      corner_key += zero_unless(mask_cast<Key>(stepped), Key{kKeyStrides[axis]});
      d[axis] = slanted[axis] - zero_unless(stepped, 1) - (sum - T(corner)) * kUnslant;
    }
    const Gradient<T> g = lattice.template gradient<kDimensions>(corner_key);
    const Lanes<T> ramp = g[0] * d[0] + g[1] * d[1] + g[2] * d[2];
    const Lanes<T> t = max(T(kReach2) - (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]), T(0));
    const Lanes<T> t3 = t * t * t, t4 = t3 * t, falling = 8 * t3 * ramp;
    jet.value += t4 * ramp;
    jet.dx += t4 * g[0] - falling * d[0];
    jet.dy += t4 * g[1] - falling * d[1];
    jet.dz += t4 * g[2] - falling * d[2];
  }
  return jet;
}

/// Adds the weighted noise of the lanes from `column` on, for every row.
template <class T, int kDimensions>
HWY_NOINLINE HWY_FLATTEN void simplex_strip(const Fractal& fractal, const Octave& octave,
                                            const LatticeAxes<T>& axes, size_t column,
                                            const StripSums<T> sums) {
  const auto& [x, y, z] = axes;
  const Lattice<T> lattice(octave, fractal.progress);
  const double scale = octave.weight * kSimplexScale<kDimensions>;
  const Vec3 steepness = octave.frequency * scale;
  const KeyLanes<T> xz_key = KeyLanes<T>::load(&x.below[column]) + KeyLanes<T>::load(&x.slant_key[column]) +
                             (z.below[0] + z.slant_key[0]);
  const Lanes<T> xz_slant = Lanes<T>::load(&x.slant_fraction[column]) + z.slant_fraction[0];
  const Lanes<T> x_fraction = Lanes<T>::load(&x.fraction[column]);
  for (size_t row = 0; row < y.below.size(); ++row) {
    const Lanes<T> slant = xz_slant + y.slant_fraction[row];
    const Jet<T> n =
        simplex<T, kDimensions>(lattice, xz_key + (y.below[row] + y.slant_key[row]),
                                {x_fraction + slant, y.fraction[row] + slant, z.fraction[0] + slant});
    const typename StripSums<T>::Row weighted{n.value * T(scale), n.dx * T(steepness.x),
                                              n.dy * T(steepness.y), n.dz * T(steepness.z)};
    sums.add(row, [&](int part) HWY_ATTR { return weighted[part]; });
  }
}

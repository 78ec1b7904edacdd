// Worley noise (1996): the distance to the nearest of a scatter of points, one in each lattice cell.
//
// It is capped at one cell, so only the cell itself and those that touch it need be searched.

template <int kDimensions>
inline constexpr int kNeighbours = kDimensions == 2 ? 9 : 27;

/// The parts of a key for the cell before, the cell itself and the one after, along each axis.
template <class T>
using NeighbourKeys = std::array<std::array<KeyLanes<T>, 3>, 3>;

/// Calls `visit(offset)` for each neighbour's point, measured from the lowest corner of the middle cell.
template <class T, int kDimensions, class Visit>
HWY_INLINE void visit_points(const Lattice<T>& lattice, const NeighbourKeys<T>& keys, const Visit& visit) {
#pragma GCC unroll 1
  for (int n = 0; n < kNeighbours<kDimensions>; ++n) {
    const int i = n % 3, j = n / 3 % 3, k = kDimensions == 3 ? n / 9 : 1;
    const Gradient<T> point = lattice.template point<kDimensions>(keys[0][i] + keys[1][j] + keys[2][k]);
    visit(Gradient<T>{point[0] + T(i - 1), point[1] + T(j - 1), point[2] + T(k - 1)});
  }
}

/// From the least squared distance.
template <class T>
HWY_INLINE Lanes<T> worley_value(Lanes<T> nearest2) {
  return 2 * sqrt(min(nearest2, 1)) - 1;
}

/// Adds the weighted noise of the lanes from `column` on, for every row. It has no slopes.
template <class T, int kDimensions>
HWY_NOINLINE HWY_FLATTEN void worley_strip(const Fractal& fractal, const Octave& octave,
                                           const LatticeAxes<T>& axes, size_t column,
                                           const StripSums<T> sums) {
  const auto& [x, y, z] = axes;
  const Lattice<T> lattice(octave, fractal.progress);
  const Lanes<T> xs = Lanes<T>::load(&x.fraction[column]);
  const T zs = z.fraction[0];
  NeighbourKeys<T> keys;
  keys[0] = {KeyLanes<T>::load(&x.before[column]), KeyLanes<T>::load(&x.below[column]),
             KeyLanes<T>::load(&x.above[column])};
  keys[2] = {z.before[0], z.below[0], z.above[0]};

  // The rows of one lattice cell share its neighbours' points, and their distances along x and z.
  std::array<Lanes<T>, kNeighbours<kDimensions>> heights, asides2;
  for (size_t row = 0; row < y.below.size(); ++row) {
    if (row == 0 || y.below[row] != y.below[row - 1]) {
      keys[1] = {y.before[row], y.below[row], y.above[row]};
      int n = 0;
      visit_points<T, kDimensions>(lattice, keys, [&](const Gradient<T>& point) HWY_ATTR {
        heights[n] = point[1];
        asides2[n++] = (point[0] - xs) * (point[0] - xs) + (point[2] - zs) * (point[2] - zs);
      });
    }
    Lanes<T> nearest2 = T(1);
#pragma GCC unroll 9
    for (int n = 0; n < kNeighbours<kDimensions>; ++n) {
      const Lanes<T> rise = heights[n] - y.fraction[row];
      nearest2 = min(nearest2, asides2[n] + rise * rise);
    }
    const Lanes<T> value = worley_value(nearest2) * T(octave.weight);
    sums.add(row, [&](int) HWY_ATTR { return value; });
  }
}

// Perlin and value noise, whose lattice is cubic.
//
// Both blend their lattice points along each axis in turn. The lanes run along x, and the blends along x and
// z are the same for every row between two lattice planes of y. So they are done once a plane, and a row
// costs only a polynomial in y.

/// One lattice plane of y, blended along x and z: base + tilt x (the distance along y from that plane).
template <class T>
struct BlendedPlane {
  Jet<T> base, tilt;
};

/// One of the two lattice planes around some points, as those points see it.
template <class T>
struct Side {
  KeyLanes<T> key;
  Lanes<T> distance, weight, weight_slope;
};

/// `read(table)` gives the lanes of one of the axis's tables.
template <class T, class Read>
HWY_INLINE std::array<Side<T>, 2> sides(const LatticeAxis<T>& axis, const Read& read) {
  const Lanes<T> t = read(axis.fraction), s = read(axis.fade), ds = read(axis.fade_slope);
  return {{{read(axis.below), t, 1 - s, -ds}, {read(axis.above), t - 1, s, ds}}};
}

/// Slopes are by lattice cell.
template <class T, int kDimensions>
HWY_NOINLINE BlendedPlane<T> blend_plane(const Lattice<T>& lattice, NoiseKind kind, KeyLanes<T> plane,
                                         const std::array<Side<T>, 2>& xs, const std::array<Side<T>, 2>& zs) {
  Jet<T> base = Jet<T>::zero(), tilt = base;
  // In 2D the points lie on the lower plane of z, which then has all the weight.
  for (const Side<T>& z : std::span(zs).first(kDimensions - 1)) {
#pragma GCC unroll 2
    for (const Side<T>& x : xs) {
      const KeyLanes<T> key = x.key + plane + z.key;
      const Lanes<T> w = x.weight * z.weight, w_dx = x.weight_slope * z.weight,
                     w_dz = x.weight * z.weight_slope;
      Lanes<T> n;
      if (kind == NoiseKind::kValue) {
        n = lattice.value(key);
      } else {
        const auto [gx, gy, gz] = lattice.template gradient<kDimensions>(key);
        n = gx * x.distance + gz * z.distance;
        base.dx += w * gx;
        base.dz += w * gz;
        tilt.value += w * gy;
        tilt.dx += w_dx * gy;
        tilt.dz += w_dz * gy;
      }
      base.value += w * n;
      base.dx += w_dx * n;
      base.dz += w_dz * n;
    }
  }
  return {base, tilt};
}

/// The blend along y between two planes, as c0 + c1 t + c2 fade(t) + c3 t fade(t).
template <class T>
struct Span {
  Lanes<T> c0, c1, c2, c3;

  HWY_INLINE Span(const BlendedPlane<T>& below, const BlendedPlane<T>& above, Lanes<T> Jet<T>::*part, T scale)
      : c0(below.base.*part * scale),
        c1(below.tilt.*part * scale),
        c2((above.base.*part - above.tilt.*part) * scale - c0),
        c3(above.tilt.*part * scale - c1) {}

  HWY_INLINE Lanes<T> rise(T t) const { return c2 + c3 * t; }
  HWY_INLINE Lanes<T> at(T t, T s) const { return c0 + c1 * t + rise(t) * s; }
  HWY_INLINE Lanes<T> slope(T t, T s, T ds) const { return c1 + c3 * s + rise(t) * ds; }
};

/// Calls `add(row, jet)` with the weighted noise of the lanes from `column` on, for every row.
template <class T, int kDimensions, class Add>
HWY_INLINE void cubic_strip(const Fractal& fractal, const Octave& octave, const LatticeAxes<T>& axes,
                            size_t column, const Add& add) {
  const auto& [x, y, z] = axes;
  const Lattice<T> lattice(octave, fractal.progress);
  const auto xs =
      sides(x, [&]<class U>(const std::vector<U>& all) HWY_ATTR { return Lanes<U>::load(&all[column]); });
  const auto zs = sides(z, []<class U>(const std::vector<U>& all) HWY_ATTR { return Lanes<U>(all[0]); });
  const auto blend = [&](KeyLanes<T> plane) HWY_ATTR {
    return blend_plane<T, kDimensions>(lattice, fractal.kind, plane, xs, zs);
  };

  // With unit gradients, Perlin noise reaches half a cell's diagonal at most.
  const double peak = fractal.kind == NoiseKind::kValue ? 1 : std::sqrt(double{kDimensions}) / 2;
  const double scale = octave.weight / peak;
  const Lanes<T> y_frequency = T(octave.frequency.y);

  BlendedPlane<T> above{};
  for (size_t row = 0, rows = y.below.size(); row < rows;) {
    const auto cell = y.below[row];
    const BlendedPlane<T> below = row > 0 && y.above[row - 1] == cell ? above : blend(cell);
    above = blend(y.above[row]);
    const Span<T> value(below, above, &Jet<T>::value, T(scale));
    const Span<T> dx(below, above, &Jet<T>::dx, T(scale * octave.frequency.x));
    const Span<T> dz(below, above, &Jet<T>::dz, T(scale * octave.frequency.z));
    for (; row < rows && y.below[row] == cell; ++row) {
      const T t = y.fraction[row], s = y.fade[row], ds = y.fade_slope[row];
      add(row, Jet<T>{value.at(t, s), dx.at(t, s), value.slope(t, s, ds) * y_frequency, dz.at(t, s)});
    }
  }
}

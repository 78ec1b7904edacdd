// Perlin and value noise, whose lattice is cubic.
//
// Both blend their lattice points along each axis in turn, and the lanes run along x. The blend along x
// serves every slice between two lattice planes of z; the blend along z serves every row between two planes
// of y. So a row costs only a polynomial in y.

/// One of the two lattice planes around some points, as those points see it.
template <class T>
struct Side {
  KeyLanes<T> key;
  Lanes<T> distance, weight, weight_slope;
};

template <class T>
using Sides = std::array<Side<T>, 2>;

/// `read(table)` gives the lanes of one of the axis's tables.
template <class T, class Read>
HWY_INLINE Sides<T> sides(const LatticeAxis<T>& axis, const Read& read) {
  const Lanes<T> t = read(axis.fraction), s = read(axis.fade), ds = read(axis.fade_slope);
  return {{{read(axis.below), t, 1 - s, -ds}, {read(axis.above), t - 1, s, ds}}};
}

/// A lattice line blended along x gives a + b dy + c dz at (dy, dz) from it. Writes the vectors a, b and c,
/// then their slopes along x. All slopes are by lattice cell.
template <class T, int kDimensions>
HWY_NOINLINE void blend_line(const Lattice<T>& lattice, NoiseKind kind, KeyLanes<T> line, const Sides<T>& xs,
                             T* terms) {
  const auto blend = [&](int term, Lanes<T> first, Lanes<T> second, Lanes<T> own_slope) HWY_ATTR {
    (first * xs[0].weight + second * xs[1].weight).store(terms + term * Lanes<T>::kCount);
    ((second - first) * xs[1].weight_slope + own_slope).store(terms + (term + 3) * Lanes<T>::kCount);
  };
  if (kind == NoiseKind::kValue) {
    std::fill_n(terms, kLineTerms * Lanes<T>::kCount, T(0));
    return blend(0, lattice.value(xs[0].key + line), lattice.value(xs[1].key + line), T(0));
  }
  const Gradient<T> g = lattice.template gradient<kDimensions>(xs[0].key + line);
  const Gradient<T> h = lattice.template gradient<kDimensions>(xs[1].key + line);
  blend(0, g[0] * xs[0].distance, h[0] * xs[1].distance, g[0] * xs[0].weight + h[0] * xs[1].weight);
  blend(1, g[1], h[1], T(0));
  blend(2, g[2], h[2], T(0));
}

/// A lattice plane of y, blended along x and z: base + tilt dy.
template <class T>
struct BlendedPlane {
  Jet<T> base, tilt;

  /// In 2D the points lie on the lower line, which then has all the weight.
  template <int kDimensions>
  HWY_INLINE void blend(const T* lines, const Sides<T>& zs) {
    Jet<T> sum = Jet<T>::zero(), slant = Jet<T>::zero();
#pragma GCC unroll 2
    for (int side = 0; side < kDimensions - 1; ++side) {
      const Side<T>& z = zs[side];
      const auto term = [&](int i) HWY_ATTR {
        return Lanes<T>::load(lines + (side * kLineTerms + i) * Lanes<T>::kCount);
      };
      const Lanes<T> n = term(0) + term(2) * z.distance;
      sum.value += z.weight * n;
      sum.dx += z.weight * (term(3) + term(5) * z.distance);
      sum.dz += z.weight_slope * n + z.weight * term(2);
      slant.value += z.weight * term(1);
      slant.dx += z.weight * term(4);
      slant.dz += z.weight_slope * term(1);
    }
    base = {sum.value, sum.dx, T(0), sum.dz};
    tilt = {slant.value, slant.dx, T(0), slant.dz};
  }
};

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

/// Adds the weighted noise of the lanes from `column` on, for every row.
template <class T, int kDimensions>
HWY_NOINLINE HWY_FLATTEN void cubic_strip(const Fractal& fractal, const Octave& octave,
                                          OctaveTables<T>& tables, size_t column, const StripSums<T> sums) {
  const auto& [x, y, z] = tables.axes;
  const Lattice<T> lattice(octave, fractal.progress);
  const auto xs =
      sides(x, [&]<class U>(const std::vector<U>& all) HWY_ATTR { return Lanes<U>::load(&all[column]); });
  const auto zs = sides(z, []<class U>(const std::vector<U>& all) HWY_ATTR { return Lanes<U>(all[0]); });

  constexpr size_t kLine = kLineTerms * Lanes<T>::kCount;
  std::array<T, 2 * kLine> unkept;
  T* lines = tables.lines.empty() ? unkept.data() : &tables.lines[column * tables.kept_per_column];
  std::array<BlendedPlane<T>, 2> planes;
  BlendedPlane<T>*below = &planes[0], *above = &planes[1];
  const auto move_up_to = [&](KeyLanes<T> plane) HWY_ATTR {
    for (int side = 0; !tables.has_lines && side < kDimensions - 1; ++side) {
      blend_line<T, kDimensions>(lattice, fractal.kind, plane + zs[side].key, xs, lines + side * kLine);
    }
    std::swap(below, above);
    above->template blend<kDimensions>(lines, zs);
    if (!tables.lines.empty()) lines += 2 * kLine;
  };

  const double scale = octave.weight / cubic_peak(fractal.kind, kDimensions);
  const auto [x_scale, y_scale, z_scale] = octave.frequency * scale;
  const std::span cells(y.below);
  const T *ts = y.fraction.data(), *ss = y.fade.data(), *dss = y.fade_slope.data();

  for (size_t row = 0; row < cells.size();) {
    const auto cell = cells[row];
    if (row == 0 || y.above[row - 1] != cell) move_up_to(cell);
    move_up_to(y.above[row]);
    const Span<T> value(*below, *above, &Jet<T>::value, T(scale)),
        dy(*below, *above, &Jet<T>::value, T(y_scale));
    const Span<T> dx(*below, *above, &Jet<T>::dx, T(x_scale)), dz(*below, *above, &Jet<T>::dz, T(z_scale));
    for (; row < cells.size() && cells[row] == cell; ++row) {
      const T t = ts[row], s = ss[row];
      sums.add(row, [&](int part) HWY_ATTR {
        return part == 0   ? value.at(t, s)
               : part == 1 ? dx.at(t, s)
               : part == 2 ? dy.slope(t, s, dss[row])
                           : dz.at(t, s);
      });
    }
  }
}

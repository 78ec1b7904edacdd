// Linear interpolation on a MacGrid, for a run of cells along x that each look a little way off.

template <int kAxes>
using Point = std::array<Floats, kAxes>;

/// One vector of a row.
template <int kAxes>
struct Run {
  int at;
  Point<kAxes> cell;
  Mask<float> is_inside;  ///< false in the lanes past the end of the row

  /// Leaves alone what lies past the row.
  HWY_INLINE void store(Floats values, float* array) const {
    select(is_inside, values, Floats::load(array + at)).store(array + at);
  }
};

/// Calls `body(run)` for the whole grid, on all cores. Bodies capture by value, so that no store can alias
/// them.
template <int kAxes, class Body>
HWY_INLINE void for_each_run(const solve::MacGrid& grid, const Body& body) {
  const int width = grid.size[0];
  parallel_for(grid.rows(), 1 + 4096 / width, [&](size_t first, size_t last) HWY_ATTR {
    const Body local = body;
    const Floats lanes = Floats::counting(0);
    for (size_t row = first; row < last; ++row) {
      const Cell start = grid.row_start(row);
      Run<kAxes> run;
      run.at = grid.index(start);
      for (int axis = 1; axis < kAxes; ++axis) run.cell[axis] = float(start[axis]);
      for (int i = 0; i < width; i += Floats::kCount, run.at += Floats::kCount) {
        run.cell[0] = lanes + float(i);
        run.is_inside = run.cell[0] < float(width);
        local(run);
      }
    }
  });
}

/// The cells that may be read, from -1 to the size along each axis at most. Past them the edge value holds.
struct Reach {
  std::array<float, 3> first, last;
  Cell stride;

  explicit Reach(const solve::MacGrid& grid) : first{}, stride(grid.stride) {
    for (int axis = 0; axis < 3; ++axis) last[axis] = float(grid.size[axis] - 1);
  }
};

/// The values round each lane's point: x varies fastest.
template <int kAxes>
using Corners = std::array<Floats, 1 << kAxes>;

/// Where the lanes of a run look. In a smooth flow all look within a cell of the same offset, and then a few
/// loads and selects fetch the same corners as the gathers do, several times sooner.
template <int kAxes>
class Lookup {
 public:
  HWY_INLINE Lookup(const Run<kAxes>& run, const Point<kAxes>& offset, const Reach& reach)
      : stride_(reach.stride), at_(run.at), first_(run.at) {
    Floats widest = 0.0F;
    HWY_UNROLL(3)
    for (int axis = 0; axis < kAxes; ++axis) {
      const Floats way =
          clamp(offset[axis], reach.first[axis] - run.cell[axis], reach.last[axis] - run.cell[axis]);
      whole_[axis] = floor(way);
      share_[axis] = way - whole_[axis];
      const Floats least = hn::MinOfLanes(Floats::Tag(), select(run.is_inside, whole_[axis], 1e9F).raw);
      is_further_[axis] = whole_[axis] > least;
      widest = max(widest, whole_[axis] - least);
      first_ += int(hn::GetLane(least.raw)) * stride_[axis];
    }
    is_compact_ = none(run.is_inside & (widest > 1.0F));
  }

  HWY_INLINE Corners<kAxes> corners(const float* values) const {
    return is_compact_ ? load_corners(values + first_) : gather_corners(values);
  }

  HWY_INLINE Floats blend(Corners<kAxes> values) const {
    HWY_UNROLL(3)
    for (int axis = 0; axis < kAxes; ++axis) {
      HWY_UNROLL(4)
      for (int n = 0; n < 1 << (kAxes - 1 - axis); ++n) {
        values[n] = values[2 * n] + (values[2 * n + 1] - values[2 * n]) * share_[axis];
      }
    }
    return values[0];
  }

  HWY_INLINE Floats sample(const float* values) const { return blend(corners(values)); }

 private:
  /// The two corners along x.
  HWY_INLINE std::array<Floats, 2> load_edge(const float* from) const {
    const Floats middle = Floats::load(from + 1);
    return {select(is_further_[0], middle, Floats::load(from)),
            select(is_further_[0], Floats::load(from + 2), middle)};
  }

  /// The corners along the first `kSpanned` axes.
  template <int kSpanned = kAxes>
  HWY_INLINE Corners<kSpanned> load_corners(const float* from) const {
    if constexpr (kSpanned == 1) {
      return load_edge(from);
    } else {
      constexpr int kAxis = kSpanned - 1, kHalf = 1 << kAxis;
      const Corners<kAxis> near = load_corners<kAxis>(from),
                           middle = load_corners<kAxis>(from + stride_[kAxis]),
                           far = load_corners<kAxis>(from + 2 * stride_[kAxis]);
      Corners<kSpanned> all;
      HWY_UNROLL(4)
      for (int n = 0; n < kHalf; ++n) {
        all[n] = select(is_further_[kAxis], middle[n], near[n]);
        all[kHalf + n] = select(is_further_[kAxis], far[n], middle[n]);
      }
      return all;
    }
  }

  HWY_INLINE Corners<kAxes> gather_corners(const float* values) const {
    Ints index = Ints::counting(0) + at_;
    HWY_UNROLL(3)
    for (int axis = 0; axis < kAxes; ++axis) index += to_ints(whole_[axis]) * stride_[axis];
    Corners<kAxes> all;
    HWY_UNROLL(8)
    for (int n = 0; n < 1 << kAxes; ++n) {
      all[n] = gather(values + (n & 1) + (n >> 1 & 1) * stride_[1] + (n >> 2) * stride_[2], index);
    }
    return all;
  }

  Point<kAxes> whole_, share_;
  std::array<Mask<float>, kAxes> is_further_;  ///< than the lane that looks least far along the axis
  Cell stride_;
  int at_, first_;
  bool is_compact_;
};

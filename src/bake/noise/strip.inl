// The octaves' sum over a strip one vector wide, which stays in the nearest cache.

template <class T>
struct StripSums {
  /// The value, then its slopes along x, y and z.
  using Row = std::array<Lanes<T>, 4>;

  Row* rows;
  unsigned wanted;  ///< a bit for each part of a row
  bool folds;       ///< whether it sums |n| in place of n

  /// `noise(part)` is asked only for what is needed.
  template <class Noise>
  HWY_INLINE void add(size_t row, const Noise& noise) const {
    if (folds) {
      const Lanes<T> n = noise(0), sign = zero_unless(n > 0, 1) - zero_unless(n < 0, 1);
      add_wanted(row, [&](int part) HWY_ATTR { return noise(part) * sign; });
    } else {
      add_wanted(row, noise);
    }
  }

 private:
  template <class Noise>
  HWY_INLINE void add_wanted(size_t row, const Noise& noise) const {
    if (wanted & 1) rows[row][0] += noise(0);
    if (wanted & 2) rows[row][1] += noise(1);
    if (wanted & 4) rows[row][2] += noise(2);
    if (wanted & 8) rows[row][3] += noise(3);
  }
};

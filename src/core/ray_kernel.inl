// The words that all of the renderer's kernels share.

// Each builds on those before it.
// clang-format off
#include "simd/each_lane.inl"
#include "core/two_float.inl"
#include "core/lane_hash.inl"
#include "core/directions.inl"
#include "core/spans.inl"
// clang-format on

/// Linear red, green and blue, in x, y and z.
using Colors = Floats3;

HWY_INLINE Floats luminance(const Colors& color) { return dot(color, {0.2126F, 0.7152F, 0.0722F}); }

template <class T>
HWY_INLINE Lanes<T> load(const Row<T>& row, int first) {
  return Lanes<T>::load(&row[first]);
}
HWY_INLINE Floats3 load(const Row3& rows, int first) {
  return {load(rows[0], first), load(rows[1], first), load(rows[2], first)};
}
HWY_INLINE TwoFloat3 load(const SplitRow3& rows, int first) {
  return {load(rows.high, first), load(rows.rest, first)};
}

template <class T>
HWY_INLINE void store(Either<T> value, Row<T>& row, int first) {
  value.store(&row[first]);
}
HWY_INLINE void store(const Floats3& value, Row3& rows, int first) {
  store(value.x, rows[0], first);
  store(value.y, rows[1], first);
  store(value.z, rows[2], first);
}
HWY_INLINE void store(const TwoFloat3& value, SplitRow3& rows, int first) {
  store(value.high, rows.high, first);
  store(value.rest, rows.rest, first);
}

/// A vector's places in a wave, where they need not be neighbours.
class Slots {
 public:
  /// `list` must have room for a whole vector.
  HWY_INLINE Slots(const int32_t* list, int count)
      : lanes_(first_lanes<float>(std::min(count, Floats::kCount))),
        index_(select_ints(lanes_, Ints::load(list), 0)),
        is_run_(none(!same(index_.lanes(), Ints::counting(list[0])))) {}

  HWY_INLINE Where lanes() const { return lanes_; }
  HWY_INLINE Ints indices() const { return index_.lanes(); }
  int operator[](int lane) const { return index_[lane]; }

  template <class T>
  HWY_INLINE Lanes<T> load(const Row<T>& row) const {
    return is_run_ ? Lanes<T>::load(&row[index_[0]]) : gather(row.data(), index_.lanes());
  }
  HWY_INLINE Floats3 load(const Row3& rows) const { return {load(rows[0]), load(rows[1]), load(rows[2])}; }
  HWY_INLINE TwoFloat3 load(const SplitRow3& rows) const { return {load(rows.high), load(rows.rest)}; }

  template <class T>
  HWY_INLINE void store(Either<T> value, Row<T>& row) const {
    if (is_run_) return value.store(&row[index_[0]]);
    const Spilled<T> values(value);
    for_each_lane(lanes_, [&](int lane) { row[index_[lane]] = values[lane]; });
  }
  HWY_INLINE void store(const Floats3& value, Row3& rows) const {
    for (int axis = 0; axis < 3; ++axis) store(value[axis], rows[axis]);
  }
  HWY_INLINE void store(const TwoFloat3& value, SplitRow3& rows) const {
    store(value.high, rows.high);
    store(value.rest, rows.rest);
  }

 private:
  Where lanes_;
  Spilled<int32_t> index_;
  bool is_run_;  ///< a whole vector of neighbours
};

/// Stores the chosen lanes of several vectors side by side.
class Packer {
 public:
  HWY_INLINE explicit Packer(Where lanes)
      : order_(hn::Compress(Ints::counting(0).raw, mask_cast<int32_t>(lanes).raw)) {}

  /// It overwrites the rest of a vector's room.
  template <class T>
  HWY_INLINE void store(Either<T> value, T* first) const {
    Lanes<T>(hn::TableLookupLanes(value.raw, hn::IndicesFromVec(TagOf<T>(), order_.raw))).store(first);
  }

 private:
  Ints order_;
};

/// The lanes that hold one of `count` rays, in the vector that starts at `first`.
HWY_INLINE Where within(int first, int count) {
  return first_lanes<float>(std::min(count - first, Floats::kCount));
}

// Where lanes part ways: masks over mixed types, loops over lanes, and reading a record for each.

using Where = Mask<float>;

HWY_INLINE Where everywhere() { return first_lanes<float>(Floats::kCount); }
HWY_INLINE Where nowhere() { return first_lanes<float>(0); }
HWY_INLINE Where everywhere_if(bool condition) { return condition ? everywhere() : nowhere(); }
HWY_INLINE int count_of(Where lanes) { return int(hn::CountTrue(Floats::Tag(), lanes.raw)); }
HWY_INLINE Where only_lane(int lane) { return equal(Floats::counting(0), float(lane)); }

// clang-format off
HWY_INLINE Where same(Ints a, Ints b) { return mask_cast<float>(equal(a, b)); }
HWY_INLINE Where below(Ints a, Ints b) { return mask_cast<float>(a < b); }
HWY_INLINE Ints select_ints(Where m, Ints yes, Ints no) { return select(mask_cast<int32_t>(m), yes, no); }
HWY_INLINE Floats square(Floats x) { return x * x; }
HWY_INLINE Floats mix(Floats a, Floats b, Floats t) { return a + (b - a) * t; }
HWY_INLINE Floats3 mix(const Floats3& a, const Floats3& b, Floats t) { return a + (b - a) * t; }
HWY_INLINE float least_of(Floats x) { return hn::GetLane(hn::MinOfLanes(Floats::Tag(), x.raw)); }
HWY_INLINE float most_of(Floats x) { return hn::GetLane(hn::MaxOfLanes(Floats::Tag(), x.raw)); }
HWY_INLINE float least_among(Where lanes, Floats x) { return least_of(select(lanes, x, std::numeric_limits<float>::max())); }
HWY_INLINE float most_among(Where lanes, Floats x) { return -least_among(lanes, -x); }
HWY_INLINE Floats3 least_among(Where lanes, const Floats3& v) { return {least_among(lanes, v.x), least_among(lanes, v.y), least_among(lanes, v.z)}; }
HWY_INLINE Floats3 most_among(Where lanes, const Floats3& v) { return -least_among(lanes, -v); }
// clang-format on

/// For any x, unlike `floor`.
HWY_INLINE Floats whole_below(Floats x) { return select(abs(x) < 4e6F, floor(x), x); }

/// A vector in memory, where its lanes can be read and written one by one.
template <class T>
struct alignas(sizeof(Lanes<T>)) Spilled : std::array<T, Lanes<T>::kCount> {
  Spilled() = default;
  HWY_INLINE Spilled(Lanes<T> value) { value.store(this->data()); }
  HWY_INLINE Lanes<T> lanes() const { return Lanes<T>::load(this->data()); }
};

struct Spilled3 {
  Spilled<float> x, y, z;

  Spilled3() = default;
  HWY_INLINE Spilled3(const Floats3& v) : x(v.x), y(v.y), z(v.z) {}
  HWY_INLINE Floats3 lanes() const { return {x.lanes(), y.lanes(), z.lanes()}; }
  HWY_INLINE std::array<float, 3> operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  HWY_INLINE void set(int lane, const std::array<float, 3>& v) {
    x[lane] = v[0];
    y[lane] = v[1];
    z[lane] = v[2];
  }
};

template <class Visit>
HWY_INLINE void for_each_lane(Where lanes, const Visit& visit) {
  for (uint32_t bits = to_bits(lanes); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Calls `visit(key, the lanes that have it)` once for each key. Neighbouring rays seldom have many.
template <class Visit>
HWY_INLINE void for_each_distinct(Ints keys, Where lanes, const Visit& visit) {
  const Spilled<int32_t> spilled(keys);
  for (uint32_t bits = to_bits(lanes); bits != 0;) {
    const int32_t key = spilled[std::countr_zero(bits)];
    const Where sharing = lanes & same(keys, key);
    bits &= ~to_bits(sharing);
    visit(key, sharing);
  }
}

/// `kCount` floats in a row for each lane, from `first + index * stride`; 2 or 4 of them. Copying them lane
/// by lane is quicker than a gather for each. Every lane's index, idle ones too, must be in range.
template <size_t kCount>
HWY_INLINE std::array<Floats, kCount> gather_run(const float* first, Ints index, size_t stride) {
  const Spilled<int32_t> indices(index);
  std::array<Floats, kCount> run;
  if (none(!same(index, indices[0]))) {
#pragma GCC unroll 4
    for (size_t k = 0; k < kCount; ++k) run[k] = first[indices[0] * stride + k];
    return run;
  }
  alignas(64) std::array<float, kCount * Floats::kCount> copies;
#pragma GCC unroll 16
  for (int lane = 0; lane < Floats::kCount; ++lane)
    std::memcpy(&copies[lane * kCount], first + indices[lane] * stride, kCount * sizeof(float));
  if constexpr (kCount == 2) {
    hn::LoadInterleaved2(Floats::Tag(), copies.data(), run[0].raw, run[1].raw);
  } else {
    hn::LoadInterleaved4(Floats::Tag(), copies.data(), run[0].raw, run[1].raw, run[2].raw, run[3].raw);
  }
  return run;
}

/// For indices that are often all the same, as among the samples of a pixel.
HWY_INLINE Floats gather_alike(const float* table, Ints index) {
  const int32_t first = hn::GetLane(index.raw);
  return none(!same(index, first)) ? table[first] : gather(table, index);
}

/// A vector and a number: the unit in which records are read by lanes.
struct QuadLanes {
  Floats3 vector;
  Floats number;
};

/// That member of each lane's record. It is a Quad: three floats, and then a fourth.
template <class Record, class Member>
HWY_INLINE QuadLanes gather_member(const Record* records, Ints index, Member Record::*member) {
  static_assert(sizeof(Member) == 4 * sizeof(float) && sizeof(Record) % sizeof(float) == 0);
  const auto [x, y, z, w] = gather_run<4>(reinterpret_cast<const float*>(&(records->*member)), index,
                                          sizeof(Record) / sizeof(float));
  return {{x, y, z}, w};
}

/// The lanes of a vector of floats from `first` on, as many as a vector of doubles holds.
HWY_INLINE Doubles widened(const Spilled<float>& x, int first) {
#if HWY_TARGET == HWY_SCALAR
  return double(x[first]);
#else
  return hn::PromoteTo(Doubles::Tag(), hn::LoadU(hn::Rebind<float, Doubles::Tag>(), &x[first]));
#endif
}
HWY_INLINE Doubles3 widened(const Spilled3& v, int first) {
  return {widened(v.x, first), widened(v.y, first), widened(v.z, first)};
}
HWY_INLINE void store_narrowed(Doubles x, Spilled<float>& to, int first) {
  const hn::Rebind<float, Doubles::Tag> tag;
  hn::StoreU(hn::DemoteTo(tag, x.raw), tag, &to[first]);
}

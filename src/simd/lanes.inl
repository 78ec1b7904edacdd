// Vectors of numbers that read like numbers. Every operation here gives the same bits on every instruction
// set, which rules out fused multiply-adds, approximate reciprocals, and, except on x86, Highway's Min and
// Max. The namespace that includes this sets `kLaneLimit`, the most lanes that its vectors may have.

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using TagOf = hn::CappedTag<T, kLaneLimit>;

template <class T>
struct Lanes {
  using Tag = TagOf<T>;
  static constexpr int kCount = hn::MaxLanes(Tag());

  hn::Vec<Tag> raw;

  Lanes() = default;
  HWY_INLINE Lanes(hn::Vec<Tag> vector) : raw(vector) {}
  HWY_INLINE Lanes(T value) : raw(hn::Set(Tag(), value)) {}

  /// first, first + 1, first + 2, ...
  static HWY_INLINE Lanes counting(T first) { return hn::Iota(Tag(), first); }
  static HWY_INLINE Lanes load(const T* from) { return hn::LoadU(Tag(), from); }
  HWY_INLINE void store(T* to) const { hn::StoreU(raw, Tag(), to); }
};

template <class T>
struct Mask {
  hn::Mask<TagOf<T>> raw;
};

using Floats = Lanes<float>;
using Doubles = Lanes<double>;
using Ints = Lanes<int32_t>;
using Bits = Lanes<uint32_t>;

/// A parameter that takes lanes or a plain number.
template <class T>
using Either = std::type_identity_t<Lanes<T>>;

/// Defines `name` for two vectors, and for a vector and a number in either order.
#undef FIELDBAKE_BINARY
#define FIELDBAKE_BINARY(Result, name, expression)                         \
  template <class T>                                                       \
  HWY_INLINE auto name(Lanes<T> a, Lanes<T> b) {                           \
    return Result<T>{expression}; /* NOLINT(bugprone-macro-parentheses) */ \
  }                                                                        \
  template <class T>                                                       \
  HWY_INLINE auto name(Lanes<T> a, std::type_identity_t<T> b) {            \
    return name(a, Lanes<T>(b));                                           \
  }                                                                        \
  template <class T>                                                       \
  HWY_INLINE auto name(std::type_identity_t<T> a, Lanes<T> b) {            \
    return name(Lanes<T>(a), b);                                           \
  }

// clang-format off
FIELDBAKE_BINARY(Lanes, operator+, hn::Add(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, operator-, hn::Sub(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, operator*, hn::Mul(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, operator/, hn::Div(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, operator&, hn::And(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, operator|, hn::Or(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, operator^, hn::Xor(a.raw, b.raw))
FIELDBAKE_BINARY(Mask, operator<, hn::Lt(a.raw, b.raw))
FIELDBAKE_BINARY(Mask, operator>, hn::Gt(a.raw, b.raw))
FIELDBAKE_BINARY(Mask, operator<=, hn::Le(a.raw, b.raw))
FIELDBAKE_BINARY(Mask, operator>=, hn::Ge(a.raw, b.raw))
FIELDBAKE_BINARY(Mask, equal, hn::Eq(a.raw, b.raw))

// Both give `b` if either is NaN, or if they are zeros of either sign. x86 defines its own that way.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
FIELDBAKE_BINARY(Lanes, min, hn::Min(a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, max, hn::Max(a.raw, b.raw))
#else
FIELDBAKE_BINARY(Lanes, min, hn::IfThenElse(hn::Lt(a.raw, b.raw), a.raw, b.raw))
FIELDBAKE_BINARY(Lanes, max, hn::IfThenElse(hn::Gt(a.raw, b.raw), a.raw, b.raw))
#endif

template <class T> HWY_INLINE Lanes<T> operator-(Lanes<T> a) { return hn::Neg(a.raw); }
template <class T> HWY_INLINE Lanes<T>& operator+=(Lanes<T>& a, Either<T> b) { return a = a + b; }
template <class T> HWY_INLINE Lanes<T>& operator-=(Lanes<T>& a, Either<T> b) { return a = a - b; }
template <class T> HWY_INLINE Lanes<T>& operator*=(Lanes<T>& a, Either<T> b) { return a = a * b; }
template <class T> HWY_INLINE Lanes<T> sqrt(Lanes<T> a) { return hn::Sqrt(a.raw); }
template <class T> HWY_INLINE Lanes<T> abs(Lanes<T> a) { return hn::AndNot(Lanes<T>(T(-0.0)).raw, a.raw); }
template <class T> HWY_INLINE Lanes<T> with_sign_of(Lanes<T> sign, Either<T> a) { return hn::CopySign(a.raw, sign.raw); }
template <int kBits, class T> HWY_INLINE Lanes<T> shift_left(Lanes<T> a) { return hn::ShiftLeft<kBits>(a.raw); }
template <int kBits, class T> HWY_INLINE Lanes<T> shift_right(Lanes<T> a) { return hn::ShiftRight<kBits>(a.raw); }
template <class To, class T> HWY_INLINE Lanes<To> bit_cast(Lanes<T> a) { return hn::BitCast(TagOf<To>(), a.raw); }

/// NaN becomes `low`.
template <class T> HWY_INLINE Lanes<T> clamp(Lanes<T> a, Either<T> low, Either<T> high) { return min(max(a, low), high); }

template <class T> HWY_INLINE Mask<T> operator&(Mask<T> a, Mask<T> b) { return {hn::And(a.raw, b.raw)}; }
template <class T> HWY_INLINE Mask<T> operator|(Mask<T> a, Mask<T> b) { return {hn::Or(a.raw, b.raw)}; }
template <class T> HWY_INLINE Mask<T> operator^(Mask<T> a, Mask<T> b) { return {hn::Xor(a.raw, b.raw)}; }
template <class T> HWY_INLINE Mask<T> operator!(Mask<T> a) { return {hn::Not(a.raw)}; }
template <class T> HWY_INLINE bool none(Mask<T> a) { return hn::AllFalse(TagOf<T>(), a.raw); }
template <class T> HWY_INLINE bool any(Mask<T> a) { return !none(a); }
template <class T> HWY_INLINE Mask<T> first_lanes(int count) { return {hn::FirstN(TagOf<T>(), count)}; }
template <class To, class T> HWY_INLINE Mask<To> mask_cast(Mask<T> a) { return {hn::RebindMask(TagOf<To>(), a.raw)}; }
template <class T> HWY_INLINE Lanes<T> select(Mask<T> m, Either<T> yes, Either<T> no) { return hn::IfThenElse(m.raw, yes.raw, no.raw); }
template <class T> HWY_INLINE Lanes<T> zero_unless(Mask<T> m, Either<T> a) { return hn::IfThenElseZero(m.raw, a.raw); }
// clang-format on

/// Lane i is bit i.
template <class T>
HWY_INLINE uint32_t to_bits(Mask<T> mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(TagOf<T>(), mask.raw, bytes);
  return bytes[0] | uint32_t{bytes[1]} << 8;
}

/// To the nearest whole number, ties to even; for |x| under 2^22 in float and 2^51 in double.
template <class T>
HWY_INLINE Lanes<T> round(Lanes<T> x) {
  constexpr T kShift = T(1.5) / std::numeric_limits<T>::epsilon();
  return (x + kShift) - kShift;
}

/// For the same range as `round`.
template <class T>
HWY_INLINE Lanes<T> floor(Lanes<T> x) {
  const Lanes<T> nearest = round(x);
  return nearest - zero_unless(nearest > x, 1);
}

/// Truncates. Every lane, idle ones too, must be in range.
HWY_INLINE Ints to_ints(Floats x) { return hn::ConvertTo(Ints::Tag(), x.raw); }
HWY_INLINE Floats to_floats(Ints x) { return hn::ConvertTo(Floats::Tag(), x.raw); }

/// Every lane's index, idle ones too, must be in range.
template <class T>
HWY_INLINE Lanes<T> gather(const T* table, Ints index) {
  return hn::GatherIndex(TagOf<T>(), table, index.raw);
}

/// A 3D vector in each lane.
template <class T>
struct Lanes3 {
  Lanes<T> x, y, z;

  static HWY_INLINE Lanes3 zero() { return {T(0), T(0), T(0)}; }
  static HWY_INLINE Lanes3 splat(const std::array<T, 3>& v) { return {v[0], v[1], v[2]}; }
  static HWY_INLINE Lanes3 all(Lanes<T> value) { return {value, value, value}; }
  HWY_INLINE Lanes<T> operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Floats3 = Lanes3<float>;
using Doubles3 = Lanes3<double>;

/// A parameter that may be written as a list of three.
template <class T>
using Either3 = std::type_identity_t<Lanes3<T>>;

// clang-format off
template <class T> HWY_INLINE Lanes3<T> operator-(const Lanes3<T>& a) { return {-a.x, -a.y, -a.z}; }
template <class T> HWY_INLINE Lanes3<T> operator+(const Lanes3<T>& a, const Lanes3<T>& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
template <class T> HWY_INLINE Lanes3<T> operator-(const Lanes3<T>& a, const Lanes3<T>& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
template <class T> HWY_INLINE Lanes3<T> operator*(const Lanes3<T>& a, const Lanes3<T>& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
template <class T> HWY_INLINE Lanes3<T> operator*(const Lanes3<T>& a, Either<T> s) { return {a.x * s, a.y * s, a.z * s}; }
template <class T> HWY_INLINE Lanes3<T>& operator+=(Lanes3<T>& a, const Lanes3<T>& b) { return a = a + b; }
template <class T> HWY_INLINE Lanes3<T> abs(const Lanes3<T>& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
template <class T> HWY_INLINE Lanes3<T> min(const Lanes3<T>& a, const Lanes3<T>& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
template <class T> HWY_INLINE Lanes3<T> max(const Lanes3<T>& a, const Lanes3<T>& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
template <class T> HWY_INLINE Lanes<T> smallest(const Lanes3<T>& a) { return min(a.x, min(a.y, a.z)); }
template <class T> HWY_INLINE Lanes<T> largest(const Lanes3<T>& a) { return max(a.x, max(a.y, a.z)); }
template <class T> HWY_INLINE Lanes<T> dot(const Lanes3<T>& a, const Either3<T>& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
template <class T> HWY_INLINE Lanes<T> length(const Lanes3<T>& a) { return sqrt(dot(a, a)); }
template <class T> HWY_INLINE Lanes3<T> normalize(const Lanes3<T>& a) { return a * (T(1) / length(a)); }
// clang-format on

template <class T>
HWY_INLINE Lanes3<T> cross(const Lanes3<T>& a, const Lanes3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// The matrix is by rows.
template <class T>
HWY_INLINE Lanes3<T> operator*(const std::array<std::array<T, 3>, 3>& m, const Lanes3<T>& v) {
  return {dot(Lanes3<T>::splat(m[0]), v), dot(Lanes3<T>::splat(m[1]), v), dot(Lanes3<T>::splat(m[2]), v)};
}
template <class T>
HWY_INLINE Lanes3<T> select(Mask<T> m, const Lanes3<T>& yes, const Either3<T>& no) {
  return {select(m, yes.x, no.x), select(m, yes.y, no.y), select(m, yes.z, no.z)};
}
template <class T>
HWY_INLINE Lanes3<T> zero_unless(Mask<T> m, const Lanes3<T>& a) {
  return {zero_unless(m, a.x), zero_unless(m, a.y), zero_unless(m, a.z)};
}

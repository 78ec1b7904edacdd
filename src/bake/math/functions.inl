// The portable maths, extended to any argument that a user may give it. The series stay finite whatever they
// are given, which here would hide a mistake; these give the infinities and NaNs of IEEE 754.

namespace whole_domain {

namespace portable = fieldbake::HWY_NAMESPACE;

inline constexpr float kInfinite = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

template <class T>
HWY_INLINE Lanes<T> keep_nan(Lanes<T> argument, Lanes<T> result) {
  return select(equal(argument, argument), result, argument);
}

template <class T>
HWY_INLINE Lanes<T> floor(Lanes<T> x) {
  constexpr T kAllWhole = 1 / std::numeric_limits<T>::epsilon();
  const Lanes<T> nearest = with_sign_of(x, (abs(x) + kAllWhole) - kAllWhole);
  return select(abs(x) < kAllWhole, nearest - zero_unless(nearest > x, 1), x);
}

HWY_INLINE Floats exp(Floats x) {
  const Mask<float> is_high = x > 80;  // the series ends at 88, just short of the largest float
  constexpr float kExpOfEight = 2980.9579870417283F;
  return keep_nan(x, portable::exp(x - zero_unless(is_high, 8)) * select(is_high, kExpOfEight, 1));
}

HWY_INLINE Floats log(Floats x) {
  const Mask<float> is_subnormal = x < std::numeric_limits<float>::min();
  const Floats finite = portable::log(select(is_subnormal, x * 0x1p32F, x)) -
                        zero_unless(is_subnormal, 32 * std::numbers::ln2_v<float>);
  return select(x > 0, select(x < kInfinite, finite, x), select(equal(x, 0), -kInfinite, kNan));
}

/// For arguments that were floats, and a result that will be one.
HWY_INLINE Doubles pow(Doubles x, Doubles y) {
  const Doubles size = abs(x), half = y * 0.5;
  const Mask<double> is_extreme = equal(size, 0) | equal(size, kInfinite);
  const Doubles logarithm = select(is_extreme, with_sign_of(size - 1, kInfinite), portable::log(size));
  const Doubles power = select(equal(size, 1), 1, portable::exp(y * logarithm));
  const Doubles of_negative = select(equal(whole_domain::floor(half), half), power,
                                     select(equal(whole_domain::floor(y), y), -power, kNan));
  return select(equal(y, 0), 1, keep_nan(x, keep_nan(y, select(x < 0, of_negative, power))));
}

HWY_INLINE Floats atan2(Floats y, Floats x) {
  const auto bounded = [](Floats a) HWY_ATTR { return clamp(a, -1e38F, 1e38F); };
  return keep_nan(x, keep_nan(y, portable::atan2(bounded(y), bounded(x))));
}

HWY_INLINE SinCos<float> sin_cos_turns(Floats turns) {
  const SinCos<float> both = portable::sin_cos_turns(clamp(turns, -1, 1));
  return {keep_nan(turns, both.sin), keep_nan(turns, both.cos)};
}

/// Scaled by a power of two, so that the faint gradient far down a field does not square to 0.
HWY_INLINE Floats length(Floats a, Floats b, Floats c, Floats d) {
  const Floats size = max(max(abs(a), abs(b)), max(abs(c), abs(d)));
  const Mask<float> is_small = size<0x1p-30F, is_large = size> 0x1p30F;
  const Floats scale = select(is_small, 0x1p90F, select(is_large, 0x1p-90F, 1));
  const auto squared = [scale](Floats x) HWY_ATTR { return (x * scale) * (x * scale); };
  return sqrt(squared(a) + squared(b) + squared(c) + squared(d)) *
         select(is_small, 0x1p-90F, select(is_large, 0x1p90F, 1));
}

}  // namespace whole_domain

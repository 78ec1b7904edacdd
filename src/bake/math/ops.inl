// The operations of expressions, on lanes. The portable maths stays finite whatever it is given, which here
// would hide a mistake; these take any argument, and give the infinities and NaNs of IEEE 754.

namespace ops {

namespace portable = fieldbake::HWY_NAMESPACE;

inline constexpr float kInfinite = std::numeric_limits<float>::infinity();
inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

template <class T>
HWY_INLINE Lanes<T> keep_nan(Lanes<T> argument, Lanes<T> result) {
  return select(equal(argument, argument), result, argument);
}

HWY_INLINE Floats copy(Floats a) { return a; }
HWY_INLINE Floats negate(Floats a) { return -a; }
HWY_INLINE Floats magnitude(Floats a) { return abs(a); }
HWY_INLINE Floats root(Floats a) { return sqrt(a); }
HWY_INLINE Floats add(Floats a, Floats b) { return a + b; }
HWY_INLINE Floats subtract(Floats a, Floats b) { return a - b; }
HWY_INLINE Floats multiply(Floats a, Floats b) { return a * b; }
HWY_INLINE Floats divide(Floats a, Floats b) { return a / b; }
HWY_INLINE Floats less(Floats a, Floats b) { return zero_unless(a < b, 1); }
HWY_INLINE Floats less_or_equal(Floats a, Floats b) { return zero_unless(a <= b, 1); }
HWY_INLINE Floats same(Floats a, Floats b) { return zero_unless(equal(a, b), 1); }
HWY_INLINE Floats different(Floats a, Floats b) { return zero_unless(!equal(a, b), 1); }
HWY_INLINE Floats choose(Floats test, Floats yes, Floats no) { return select(equal(test, 0), no, yes); }
HWY_INLINE Floats minimum(Floats a, Floats b) { return keep_nan(a, min(a, b)); }
HWY_INLINE Floats maximum(Floats a, Floats b) { return keep_nan(a, max(a, b)); }

/// Adding a number so large that it has no fraction rounds to the nearest whole one.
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
  const Doubles of_negative =
      select(equal(ops::floor(half), half), power, select(equal(ops::floor(y), y), -power, kNan));
  return select(equal(y, 0), 1, keep_nan(x, keep_nan(y, select(x < 0, of_negative, power))));
}

HWY_INLINE Floats atan2(Floats y, Floats x) {
  const auto bounded = [](Floats a) HWY_ATTR { return clamp(a, -1e38F, 1e38F); };
  return keep_nan(x, keep_nan(y, portable::atan2(bounded(y), bounded(x))));
}

/// Less their whole turns, which are taken off in double.
HWY_NOINLINE Floats wrapped(Floats radians) {
  std::array<float, Floats::kCount> lanes;
  radians.store(lanes.data());
  for (float& lane : lanes) {
    const double turns = lane / (2 * std::numbers::pi);
    lane = float((turns - std::floor(turns + 0.5)) * (2 * std::numbers::pi));
  }
  return Floats::load(lanes.data());
}

/// sin(x + pi `phase`), for a phase of 0 or a half. The portable sine takes turns, and forming those from
/// radians would cost a large angle its digits.
HWY_INLINE Floats sine(Floats x, float phase) {
  // Pi in three parts, of which the first two have exact multiples up to this angle (Cody and Waite 1980).
  constexpr float kWidest = 4096, kHigh = 0x1.92p1F, kMiddle = 0x1.fb4p-11F;
  constexpr auto kLow = float(std::numbers::pi - kHigh - kMiddle);
  constexpr auto kTerms = series::terms<float, 7>(1, 2, -1, true);
  constexpr float kRounder = 0x1.8p23F;  // adding it leaves a number's parity in the last bit
  if (const Mask<float> is_wide = abs(x) > kWidest; any(is_wide)) x = select(is_wide, wrapped(x), x);
  const Floats shifted = (x * std::numbers::inv_pi_v<float> + phase) + kRounder;
  const Floats n = shifted - kRounder - phase, rest = x - n * kHigh - n * kMiddle - n * kLow;
  // Near a crest the series may round past 1.
  return min(1, max(-1, rest * series::polynomial(rest * rest, kTerms))) ^
         bit_cast<float>(shift_left<31>(bit_cast<uint32_t>(shifted)));
}

HWY_INLINE Floats sin(Floats x) { return sine(x, 0); }
HWY_INLINE Floats cos(Floats x) { return sine(x, 0.5F); }

/// Scaled by a power of two, so that the faint gradient far down a field does not square to 0.
HWY_INLINE Floats length(Floats a, Floats b, Floats c, Floats d) {
  const Floats size = max(max(abs(a), abs(b)), max(abs(c), abs(d)));
  const Mask<float> is_small = size < 0x1p-30F;
  const Mask<float> is_large = size > 0x1p30F;
  const Floats scale = select(is_small, 0x1p90F, select(is_large, 0x1p-90F, 1));
  const auto squared = [scale](Floats x) HWY_ATTR { return (x * scale) * (x * scale); };
  return sqrt(squared(a) + squared(b) + squared(c) + squared(d)) *
         select(is_small, 0x1p-90F, select(is_large, 0x1p90F, 1));
}

}  // namespace ops

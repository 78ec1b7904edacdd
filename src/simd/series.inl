// exp, log, pow and trigonometry from + - * / sqrt and bit operations alone, so that every CPU agrees on
// them. Each reduces its argument and sums a Taylor series, to within a few units in the last place.

namespace series {

template <class T>
inline constexpr bool kWide = sizeof(T) == 8;
template <class T>
using Word = std::conditional_t<kWide<T>, uint64_t, uint32_t>;
template <class T>
inline constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
template <class T>
inline constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;

/// ln 2 in two parts, the first so short that its whole multiples are exact.
inline constexpr double kLn2High = 0.693359375, kLn2Low = -2.1219444005469058277e-4;

/// sign^k / (first + step k)!, or without the factorial.
template <class T, int kTerms>
constexpr std::array<T, kTerms> terms(int first, int step, int sign, bool factorial) {
  std::array<T, kTerms> result{};
  for (int k = 0; k < kTerms; ++k) {
    double divisor = std::max(first + step * k, 1);
    for (int n = first + step * k - 1; factorial && n > 1; --n) divisor *= n;
    result[k] = T((k % 2 == 1 ? sign : 1) / divisor);
  }
  return result;
}

/// Estrin's scheme: neighbouring terms pair up into a series in x^2, which keeps dependent chains short.
template <class T, class Term, size_t kTerms>
HWY_INLINE Lanes<T> polynomial(Lanes<T> x, const std::array<Term, kTerms>& c) {
  if constexpr (kTerms == 1) {
    return c[0];
  } else {
    std::array<Lanes<T>, (kTerms + 1) / 2> pairs;
    pairs.back() = c.back();
#pragma GCC unroll 16
    for (size_t k = 0; k < kTerms / 2; ++k) pairs[k] = c[2 * k] + c[2 * k + 1] * x;
    return polynomial(x * x, pairs);
  }
}

/// 2^n, for a whole n among the normal exponents.
template <class T>
HWY_INLINE Lanes<T> power_of_two(Lanes<T> n) {
  constexpr T kShift = 1 / std::numeric_limits<T>::epsilon() + kBias<T>;
  return bit_cast<T>(shift_left<kFractionBits<T>>(bit_cast<Word<T>>(n + kShift)));
}

/// (e^x - 1) / x, for |x| up to ln(2) / 2.
template <class T>
HWY_INLINE Lanes<T> exp_slope(Lanes<T> x) {
  constexpr auto kTerms = terms<T, (kWide<T> ? 12 : 6)>(1, 1, 1, true);
  return polynomial(x, kTerms);
}

}  // namespace series

/// 0 where the result would be subnormal, and finite however large x is.
template <class T>
HWY_INLINE Lanes<T> exp(Lanes<T> x) {
  constexpr T kLowest = series::kWide<T> ? -708 : -87, kHighest = series::kWide<T> ? 709 : 88;
  const Lanes<T> bounded = clamp(x, kLowest, kHighest);
  const Lanes<T> n = round(bounded * std::numbers::log2e_v<T>);
  const Lanes<T> r = (bounded - n * T(series::kLn2High)) - n * T(series::kLn2Low);
  return zero_unless(x > kLowest, (1 + r * series::exp_slope(r)) * series::power_of_two(n));
}

/// (1 - e^-x) / x: the mean of e^-t for t from 0 to x, without the cancellation near 0.
template <class T>
HWY_INLINE Lanes<T> mean_decay(Lanes<T> x) {
  const Mask<T> small = abs(x) < T(0.34);
  const Lanes<T> near_zero = series::exp_slope(-x);
  return none(!small) ? near_zero : select(small, near_zero, (1 - exp(-x)) / x);
}

/// For x > 0; anything below the smallest normal number counts as that.
template <class T>
HWY_INLINE Lanes<T> log(Lanes<T> x) {
  using Word = series::Word<T>;
  constexpr int kFraction = series::kFractionBits<T>;
  constexpr T kShift = 1 / std::numeric_limits<T>::epsilon();
  constexpr auto kTerms = series::terms<T, (series::kWide<T> ? 10 : 6)>(1, 2, 1, false);

  const Lanes<Word> bits = bit_cast<Word>(max(x, std::numeric_limits<T>::min()));
  const Lanes<T> exponent =
      (bit_cast<T>(shift_right<kFraction>(bits)) | kShift) - (kShift + series::kBias<T>);
  const Lanes<T> mantissa = bit_cast<T>(bits & ((Word{1} << kFraction) - 1)) | T(1);
  const Mask<T> high = mantissa > std::numbers::sqrt2_v<T>;
  const Lanes<T> m = select(high, mantissa * T(0.5), mantissa), n = exponent + zero_unless(high, 1);
  const Lanes<T> s = (m - 1) / (m + 1);  // ln m = 2 atanh s
  return n * T(series::kLn2High) + (n * T(series::kLn2Low) + 2 * s * series::polynomial(s * s, kTerms));
}

/// For x >= 0, with 0^0 = 1.
template <class T>
HWY_INLINE Lanes<T> pow(Lanes<T> x, Either<T> y) {
  return zero_unless((x > 0) | (y <= 0), exp(y * log(x)));
}

template <class T>
struct SinCos {
  Lanes<T> sin, cos;
};

/// Of an angle in whole turns, so that right angles are exact.
template <class T>
HWY_INLINE SinCos<T> sin_cos_turns(Lanes<T> turns) {
  constexpr auto kSine = series::terms<T, (series::kWide<T> ? 8 : 6)>(1, 2, -1, true);
  constexpr auto kCosine = series::terms<T, (series::kWide<T> ? 10 : 6)>(0, 2, -1, true);
  const Lanes<T> quarters = (turns - round(turns)) * 4;
  const Lanes<T> quadrant = round(quarters);  // -2 to 2
  const Lanes<T> x = (quarters - quadrant) * (std::numbers::pi_v<T> / 2);
  const Lanes<T> s = x * series::polynomial(x * x, kSine), c = series::polynomial(x * x, kCosine);
  const Lanes<T> base_cos = 1 - abs(quadrant), base_sin = quadrant * (2 - abs(quadrant));
  return {s * base_cos + c * base_sin, c * base_cos - s * base_sin};
}

template <class T>
HWY_INLINE Lanes<T> atan2(Lanes<T> y, Lanes<T> x) {
  constexpr T kHalfTurn = std::numbers::pi_v<T>;
  constexpr auto kTerms = series::terms<T, (series::kWide<T> ? 20 : 8)>(1, 2, -1, false);
  const Lanes<T> low = min(abs(x), abs(y)), high = max(max(abs(x), abs(y)), std::numeric_limits<T>::min());
  // Past an eighth of a half turn, measure from the diagonal.
  const Mask<T> diagonal = low > high * (std::numbers::sqrt2_v<T> - 1);
  const Lanes<T> t = select(diagonal, low - high, low) / select(diagonal, low + high, high);
  Lanes<T> angle = zero_unless(diagonal, kHalfTurn / 4) + t * series::polynomial(t * t, kTerms);
  angle = select(abs(y) > abs(x), kHalfTurn / 2 - angle, angle);
  return with_sign_of(y, select(x < 0, kHalfTurn - angle, angle));
}

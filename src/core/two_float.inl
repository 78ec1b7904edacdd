// Vectors held as the sum of two floats. A position is then as fine 5 km out as at the origin, and a
// direction still finds a small thing after a long way.

struct TwoFloat3 {
  Floats3 high, rest;
};

HWY_INLINE TwoFloat3 select(Mask<float> where, const TwoFloat3& yes, const TwoFloat3& no) {
  return {select(where, yes.high, no.high), select(where, yes.rest, no.rest)};
}

/// Knuth's two-sum: exact.
HWY_INLINE TwoFloat3 two_sum(const Floats3& a, const Floats3& b) {
  const Floats3 sum = a + b, taken = sum - a;
  return {sum, (a - (sum - taken)) + (b - taken)};
}

/// Rounds only by a share of the offset.
HWY_INLINE TwoFloat3 operator+(const TwoFloat3& p, const Floats3& offset) {
  return two_sum(p.high, p.rest + offset);
}

/// The upper half of its digits, so that the product of two such is exact.
HWY_INLINE Floats upper_digits(Floats x) { return bit_cast<float>(bit_cast<uint32_t>(x) & 0xFFFFF000U); }

/// p + distance x direction + drift.
HWY_INLINE TwoFloat3 moved(const TwoFloat3& p, const TwoFloat3& direction, Floats distance,
                           const Floats3& drift) {
  const Floats3 &d = direction.high, upper{upper_digits(d.x), upper_digits(d.y), upper_digits(d.z)};
  const Floats most = upper_digits(distance);
  const TwoFloat3 sum = two_sum(p.high, upper * most);
  return sum + (p.rest + (((d - upper) + direction.rest) * distance + upper * (distance - most) + drift));
}

/// `direction` plus `turn`, which nearly keeps its unit length, brought back to that by one Newton step.
HWY_INLINE TwoFloat3 turned(const TwoFloat3& direction, const Floats3& turn) {
  const Floats3 rough = direction.high + turn;
  return direction + (turn + rough * (0.5F - 0.5F * dot(rough, rough)));
}

HWY_INLINE TwoFloat3 splat(const SplitPoint& p) { return {Floats3::splat(p.high), Floats3::splat(p.rest)}; }

/// From `b` to `a`. It rounds only by a share of that, wherever the two are.
HWY_INLINE Floats3 operator-(const TwoFloat3& a, const TwoFloat3& b) {
  return (a.high - b.high) + (a.rest - b.rest);
}

/// A cheaper `p + offset`, for a point from which no further sums are made: its parts may overlap.
HWY_INLINE TwoFloat3 beside(const TwoFloat3& p, const Floats3& offset) { return {p.high, p.rest + offset}; }

HWY_INLINE Floats3 rounded(const TwoFloat3& p) { return p.high + p.rest; }

// One step of dv/ds = a - (a.v) v, by Dormand and Prince's pair of orders 5 and 4 (1980).
// It is written for the departure from a straight line, so that where there is no force there is no rounding.

namespace dormand_prince {

inline constexpr int kStages = 7;
using Tableau = std::array<std::array<double, kStages>, kStages>;

inline constexpr std::array<float, kStages> kNodes{0, 0.2F, 0.3F, 0.8F, 8.0F / 9, 1, 1};
inline constexpr Tableau kTurn{{{},
                                {1.0 / 5},
                                {3.0 / 40, 9.0 / 40},
                                {44.0 / 45, -56.0 / 15, 32.0 / 9},
                                {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
                                {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
                                {35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84}}};
/// The fifth-order weights less the fourth-order ones.
inline constexpr Tableau kError{
    {{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}}};

/// Positions sum the directions, which sum the turns: the tableau squared. No stage's position then waits
/// for the stage just before it.
inline constexpr Tableau kDrift = [] {
  Tableau product{};
  for (int i = 0; i < kStages; ++i) {
    for (int j = 0; j < kStages; ++j) {
      for (int k = 0; k < kStages; ++k) product[i][j] += kTurn[i][k] * kTurn[k][j];
      if (product[i][j] > -1e-12 && product[i][j] < 1e-12) product[i][j] = 0;
    }
  }
  return product;
}();

/// Each stage's curvature times the step.
using Turns = std::array<Floats3, kStages>;

template <const Tableau& kWeights, int kRow, int kLast = kStages - 1>
HWY_INLINE Floats3 combine(const Turns& turns) {
  constexpr auto kWeight = float(kWeights[kRow][kLast]);
  if constexpr (kLast == 0) {
    return kWeight == 0 ? Floats3::zero() : turns[0] * kWeight;
  } else if constexpr (kWeight == 0) {
    return combine<kWeights, kRow, kLast - 1>(turns);
  } else {
    return combine<kWeights, kRow, kLast - 1>(turns) + turns[kLast] * kWeight;
  }
}

}  // namespace dormand_prince

/// The part of `a` that turns a ray heading along `v`, in radians a metre.
HWY_INLINE Floats3 curvature(const Floats3& a, const Floats3& v) { return a - v * dot(a, v); }

/// A step as a curve: its offset from the start is scale x t (c0 + c1 t + ... + c4 t^4), for t from 0 to 1.
struct Arc {
  Floats scale;
  std::array<Floats3, 5> c;

  /// How far it has left its first line, and how far it has turned.
  HWY_INLINE Floats3 drift(Floats t) const {
    return (c[1] + (c[2] + (c[3] + c[4] * t) * t) * t) * (scale * t * t);
  }
  HWY_INLINE Floats3 turn(Floats t) const {
    return (c[1] + (c[2] + (c[3] + c[4] * (1.25F * t)) * (4.0F / 3 * t)) * (1.5F * t)) * (2 * t);
  }
  HWY_INLINE Floats3 offset(Floats t) const { return c[0] * (scale * t) + drift(t); }
  /// Of nearly unit length.
  HWY_INLINE Floats3 heading(Floats t) const { return c[0] + turn(t); }
  /// No less than its distance from its chord, since each t^k strays from t by only so much.
  HWY_INLINE Floats sagitta() const {
    return 1.29F * scale *
           sqrt(0.25F * dot(c[1], c[1]) + 0.39F * dot(c[2], c[2]) + 0.48F * dot(c[3], c[3]) +
                0.54F * dot(c[4], c[4]));
  }
};

template <int kStage = 0>
HWY_INLINE void run_stages(const Surroundings& around, const Floats3& direction, Floats h,
                           dormand_prince::Turns& turns) {
  using namespace dormand_prince;
  const Floats3 offset = (direction * kNodes[kStage] + combine<kDrift, kStage>(turns)) * h;
  turns[kStage] = curvature(around.accel(offset), direction + combine<kTurn, kStage>(turns)) * h;
  if constexpr (kStage + 1 < kStages) run_stages<kStage + 1>(around, direction, h, turns);
}

/// Bends the straight `arc` in the `bent` lanes, and returns the estimated error of its direction.
HWY_INLINE Floats bend(const Surroundings& around, Where bent, Arc& arc) {
  using namespace dormand_prince;
  Turns turns;
  run_stages(around, arc.c[0], arc.scale, turns);

  // The quintic that matches position, direction and curvature at both ends.
  const Floats3 half_first = turns[0] * 0.5F;
  const Floats3 drift = combine<kDrift, kStages - 1>(turns) - half_first;
  const Floats3 turn = combine<kTurn, kStages - 1>(turns) - turns[0];
  const Floats3 change = turns[kStages - 1] * 0.5F - half_first;
  arc.c[1] = zero_unless(bent, half_first);
  arc.c[2] = zero_unless(bent, drift * 10.0F - turn * 4.0F + change);
  arc.c[3] = zero_unless(bent, turn * 7.0F - drift * 15.0F - change * 2.0F);
  arc.c[4] = zero_unless(bent, drift * 6.0F - turn * 3.0F + change);
  return zero_unless(bent, length(combine<kError, 0>(turns)));
}

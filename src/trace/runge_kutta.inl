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
template <class Vector>
using Stages = std::array<Vector, kStages>;

template <const Tableau& kWeights, int kRow, int kLast = kStages - 1, class Vector>
HWY_INLINE Vector combine(const Stages<Vector>& turns) {
  constexpr auto kWeight = float(kWeights[kRow][kLast]);
  if constexpr (kLast == 0) {
    return kWeight == 0 ? Vector::zero() : turns[0] * kWeight;
  } else if constexpr (kWeight == 0) {
    return combine<kWeights, kRow, kLast - 1>(turns);
  } else {
    return combine<kWeights, kRow, kLast - 1>(turns) + turns[kLast] * kWeight;
  }
}

}  // namespace dormand_prince

/// How a step leaves its straight line, in units of its length.
struct Bending {
  Floats3 drift, turn;
  Floats3 first, last;  ///< the curvature at its ends
  Floats error2;        ///< the estimated error of its direction, squared
};

HWY_INLINE Bending select(Where where, const Bending& yes, const Bending& no) {
  return {select(where, yes.drift, no.drift), select(where, yes.turn, no.turn),
          select(where, yes.first, no.first), select(where, yes.last, no.last),
          select(where, yes.error2, no.error2)};
}

/// A step as a curve: its offset from the start is scale x t (c0 + c1 t + ... + c4 t^4), for t from 0 to 1.
struct Arc {
  Floats scale;
  std::array<Floats3, 5> c;

  /// The quintic that matches position, direction and curvature at both ends.
  HWY_INLINE void fit(const Floats3& direction, const Bending& step) {
    const Floats3 half_first = step.first * 0.5F, away = step.drift - half_first,
                  round = step.turn - step.first;
    const Floats3 change = step.last * 0.5F - half_first;
    c = {direction, half_first, away * 10.0F - round * 4.0F + change,
         round * 7.0F - away * 15.0F - change * 2.0F, away * 6.0F - round * 3.0F + change};
  }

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
  /// No less than its distance from its chord, since each t^k strays from t by only so much. It is looser and
  /// cheaper than `sagitta_of`.
  HWY_INLINE Floats rough_sagitta() const {
    return 1.29F * scale *
           sqrt(0.25F * dot(c[1], c[1]) + 0.39F * dot(c[2], c[2]) + 0.48F * dot(c[3], c[3]) +
                0.54F * dot(c[4], c[4]));
  }
};

/// A step among any fields.
struct InSpace {
  using Vector = Floats3;

  const Surroundings& around;
  Floats3 direction;
  Floats h;

  /// The part of the acceleration that turns the ray, times the step.
  HWY_INLINE Floats3 turn_at(float node, const Floats3& drift, const Floats3& turn) const {
    const Floats3 heading = direction + turn, a = around.accel((direction * node + drift) * h, heading);
    return (a - heading * dot(a, heading)) * h;
  }
  static HWY_INLINE Floats3 in_world(const Floats3& v) { return v; }
  static HWY_INLINE Floats length2(const Floats3& v) { return dot(v, v); }
};

/// A vector in a ray's plane: so much of its first direction, and so much of the way from the centre to its
/// line.
struct PlaneVector {
  Floats along, out;

  static HWY_INLINE PlaneVector zero() { return {0.0F, 0.0F}; }
  HWY_INLINE PlaneVector operator+(const PlaneVector& other) const {
    return {along + other.along, out + other.out};
  }
  HWY_INLINE PlaneVector operator*(Floats factor) const { return {along * factor, out * factor}; }
};

/// A step in one central field, which takes little more than half of the work.
template <class Law>
struct InPlane {
  using Vector = PlaneVector;

  const FieldLocals& locals;
  Law law;
  Floats3 direction;
  Floats h;
  Floats past = dot(locals.q, direction);
  Floats3 miss = locals.q - direction * past;
  Floats miss2 = dot(miss, miss);

  HWY_INLINE PlaneVector turn_at(float node, const PlaneVector& drift, const PlaneVector& turn) const {
    const PlaneVector q{past + (node + drift.along) * h, 1 + drift.out * h},
        heading{1 + turn.along, turn.out};
    const Floats weighted = q.out * miss2, outward = q.along * heading.along + weighted * heading.out;
    return PlaneVector{q.along - heading.along * outward, q.out - heading.out * outward} *
           (law.pull(locals, q.along * q.along + weighted * q.out) * h);
  }
  HWY_INLINE Floats3 in_world(const PlaneVector& v) const { return direction * v.along + miss * v.out; }
  HWY_INLINE Floats length2(const PlaneVector& v) const { return square(v.along) + square(v.out) * miss2; }
};

template <class Space, int... kStage>
HWY_INLINE Bending run_stages(const Space& space, std::integer_sequence<int, kStage...>) {
  using namespace dormand_prince;
  Stages<typename Space::Vector> turns;
  ((turns[kStage] =
        space.turn_at(kNodes[kStage], combine<kDrift, kStage>(turns), combine<kTurn, kStage>(turns))),
   ...);
  return {space.in_world(combine<kDrift, kStages - 1>(turns)),
          space.in_world(combine<kTurn, kStages - 1>(turns)), space.in_world(turns.front()),
          space.in_world(turns.back()), space.length2(combine<kError, 0>(turns))};
}

inline constexpr std::make_integer_sequence<int, dormand_prince::kStages> kEveryStage;

HWY_NOINLINE inline void bend_in_space(const Surroundings& around, const Floats3& direction, const Floats& h,
                                       Bending& step) {
  step = run_stages(InSpace{around, direction, h}, kEveryStage);
}

template <class Law>
HWY_NOINLINE void bend_in_plane(const FieldLocals& locals, const Law& law, const Floats3& direction,
                                const Floats& h, Bending& step) {
  step = run_stages(InPlane<Law>{locals, law, direction, h}, kEveryStage);
}

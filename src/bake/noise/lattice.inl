// The random values and gradients at lattice points, and how they change with time.
//
// Each comes from random angles. Evolving turns the angles, much as in flow noise (Perlin and Neyret 2001).
// An angle stays uniform as it turns, so every moment has the same strength and the same bounds; a blend of
// two patterns would either sag halfway or overshoot.

template <class T>
using KeyLanes = Lanes<LatticeKey<T>>;

/// A number with its slopes along x, y and z.
template <class T>
struct Jet {
  Lanes<T> value, dx, dy, dz;

  static HWY_INLINE Jet zero() { return {T(0), T(0), T(0), T(0)}; }
};

template <class T>
using Gradient = std::array<Lanes<T>, 3>;

/// Modulo 2^32.
HWY_INLINE Bits times(Bits a, uint32_t b) { return a * b; }
HWY_INLINE Lanes<uint64_t> times(Lanes<uint64_t> a, uint32_t b) {
  return Lanes<uint64_t>(hn::MulEven(bit_cast<uint32_t>(a).raw, Bits(b).raw)) & 0xffffffff;
}

/// Chris Wellons's lowbias32, for lanes of 64 bits too. It leaves no trace of the lattice in either half of
/// the result.
template <class Key>
HWY_INLINE Lanes<Key> lattice_hash(Lanes<Key> key, uint32_t seed) {
  Lanes<Key> h = (key ^ seed) & 0xffffffff;
  h = times(h ^ shift_right<16>(h), 0x7feb352d);
  h = times(h ^ shift_right<15>(h), 0x846ca68b);
  return h ^ shift_right<16>(h);
}

/// The low 16 bits as an angle, from -1/2 to 1/2 of a turn.
template <class T>
HWY_INLINE Lanes<T> angle_from(KeyLanes<T> bits) {
  constexpr T kBase = T(1) / std::numeric_limits<T>::epsilon() / 65536;  // its last place is worth 2^-16
  const auto exponent = bit_cast<LatticeKey<T>>(Lanes<T>(kBase));
  return bit_cast<T>((bits & 0xffff) | exponent) - (kBase + T(0.5));
}

template <class T>
HWY_INLINE Lanes<T> wrap_angle(Lanes<T> turns) {
  return turns - round(turns);
}

/// Two parabolas that stand in for the sine of a wrapped angle. The mean of their square is 8/15.
template <class T>
HWY_INLINE Lanes<T> wave(Lanes<T> turns) {
  return turns * (8 - 16 * abs(turns));
}

template <class T>
class Lattice {
 public:
  Lattice(const Octave& octave, double progress)
      : patterns_(octave.patterns), progress_(T(progress)), eased_(T(fade(progress))) {}

  /// Within -1 to 1.
  HWY_INLINE Lanes<T> value(KeyLanes<T> key) const { return wave(angles(key)[0]); }

  /// Of unit length, and as strong along one axis as along another.
  template <int kDimensions>
  HWY_INLINE Gradient<T> gradient(KeyLanes<T> key) const {
    const auto [around, up] = angles(key);
    const Lanes<T> x = wave(T(0.25) - abs(around)), y = wave(around);
    constexpr T kRootOfFiveEighths = T(0.7905694150420949);  // gives z^2 a mean of 1/3
    const Lanes<T> z = kDimensions == 3 ? wave(up) * kRootOfFiveEighths : T(0);
    const Lanes<T> scale = sqrt((1 - z * z) / (x * x + y * y));
    return {x * scale, y * scale, z};
  }

  /// Uniform within a unit square or cube. As its angles turn, it bounces between the sides.
  template <int kDimensions>
  HWY_INLINE Gradient<T> point(KeyLanes<T> key) const {
    const auto [x, y] = angles(key);
    constexpr uint32_t kElsewhere = 0x9e3779b9;  // a key has two angles, so the third is another key's
    return {2 * abs(x), 2 * abs(y), kDimensions == 3 ? 2 * abs(angles(key + kElsewhere)[0]) : T(0)};
  }

 private:
  HWY_INLINE std::array<Lanes<T>, 2> angles(KeyLanes<T> key) const {
    const KeyLanes<T> from = lattice_hash(key, patterns_[0]);
    if (progress_ == 0) return {angle_from<T>(from), angle_from<T>(shift_right<16>(from))};
    const KeyLanes<T> to = lattice_hash(key, patterns_[1]);
    const Lanes<T> spin = with_sign_of(angle_from<T>(lattice_hash(key, 0)), T(0.25));
    return {turn(from, to, spin), turn(shift_right<16>(from), shift_right<16>(to), spin)};
  }

  /// A steady `spin` keeps the noise moving as it passes a pattern; the rest of the way is eased.
  HWY_INLINE Lanes<T> turn(KeyLanes<T> from, KeyLanes<T> to, Lanes<T> spin) const {
    const Lanes<T> start = angle_from<T>(from), rest = wrap_angle(angle_from<T>(to) - start - spin);
    return wrap_angle(start + spin * progress_ + rest * eased_);
  }

  std::array<uint32_t, 2> patterns_;
  T progress_, eased_;
};

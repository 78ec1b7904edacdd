// Random numbers that depend only on the pixel, the sample and their use, never on what was drawn before.

/// Each has a dimension of its own at each vertex of a path.
enum class Use : uint32_t {
  kPixel,
  kLens,
  kMarch,
  kVolumeShadow,
  kFogLamp,
  kLamp,
  kLampPick,
  kScattering,
  kSky,
  kEmitter,
  kEmitterPick,
  kBounce,
  kLobe,
  kAim,
  kRoulette,
  kWavelength
};

/// One sample of one pixel, at one vertex. In each dimension, a pixel's samples are Sobol's first two
/// dimensions, shuffled and Owen-scrambled by hashing (Burley, "Practical Hash-based Owen Scrambling", 2020).
class Sampler {
 public:
  /// The pixel has `count` samples.
  HWY_INLINE Sampler(Bits pixel_seed, Bits sample, uint32_t count, int depth)
      : seed_(pixel_seed),
        sample_(sample),
        reversed_sample_(reversed(sample)),
        stratum_(UINT32_MAX / count),
        depth_(depth) {}

  HWY_INLINE Sample2 square(Use use) const {
    const Bits seed = seed_of(use), index = reversed(permuted(reversed_sample_, seed));
    // Sobol's second dimension is Pascal's triangle modulo 2, which takes five folds to multiply by.
    Bits second = index ^ (shift_right<1>(index) & 0x55555555U);
    second = second ^ (shift_right<2>(second) & 0x33333333U);
    second = second ^ (shift_right<4>(second) & 0x0F0F0F0FU);
    second = second ^ (shift_right<8>(second) & 0x00FF00FFU);
    second = second ^ shift_right<16>(second);
    return {unit_of(reversed(permuted(index, next(seed)))),
            unit_of(reversed(permuted(second, next(next(seed)))))};
  }

  /// The first dimension alone.
  HWY_INLINE Floats line(Use use) const {
    const Bits seed = seed_of(use);
    return unit_of(reversed(permuted(reversed(permuted(reversed_sample_, seed)), next(seed))));
  }

  /// Cheaper: evenly spaced in u for any count of samples, by the golden ratio in v, and shifted at random.
  /// Dimensions drawn this way are alike, so they suit only terms that add up and do not multiply.
  HWY_INLINE Sample2 lattice(Use use) const {
    const Bits shift = seed_of(use);
    return {unit_of(sample_ * stratum_ + shift), unit_of(sample_ * kGolden + next(shift))};
  }

 private:
  static constexpr uint32_t kGolden = 0x9E3779B9;

  HWY_INLINE Bits seed_of(Use use) const { return hash(seed_ + (depth_ * 16 + uint32_t(use)) * kGolden); }
  static HWY_INLINE Bits next(Bits seed) { return (seed ^ shift_right<15>(seed)) * 0x2C1B3C6DU; }

  template <int kBits>
  static HWY_INLINE Bits swapped(Bits x, uint32_t mask) {
    return shift_left<kBits>(x & mask) | (shift_right<kBits>(x) & mask);
  }
  static HWY_INLINE Bits reversed(Bits x) {
    x = swapped<8>(shift_left<16>(x) | shift_right<16>(x), 0x00FF00FF);
    return swapped<1>(swapped<2>(swapped<4>(x, 0x0F0F0F0F), 0x33333333), 0x55555555);
  }

  /// Each bit is flipped by a hash of those below it; the constants are Nathan Vegdahl's.
  static HWY_INLINE Bits permuted(Bits x, Bits seed) {
    x = ((x ^ x * 0x3D20ADEAU) + seed) * (shift_right<16>(seed) | 1U);
    x = x ^ x * 0x05526C56U;
    return x ^ x * 0x53A22864U;
  }

  Bits seed_, sample_, reversed_sample_;
  uint32_t stratum_, depth_;
};

/// The i-th of a well spread sequence that starts at `first` (Roberts's R2).
HWY_INLINE Floats shifted(Floats first, int i, double step = 0.7548776662466927) {
  const Floats x = first + float(i * step - int(i * step));
  return x - zero_unless(x >= 1, 1);
}
HWY_INLINE Sample2 shifted(const Sample2& first, int i) {
  return {shifted(first.u, i), shifted(first.v, i, 0.5698402909980532)};
}

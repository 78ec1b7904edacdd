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
  kWavelength,
  kCount
};

/// One sample of one pixel, at one vertex. In each dimension, a pixel's samples are a golden-ratio lattice:
/// evenly spaced in u for any count of samples, a golden step apart in v, and shifted at random. Where light
/// has edges, that leaves less noise than Sobol's points do.
class Sampler {
 public:
  /// The pixel has `count` samples.
  HWY_INLINE Sampler(Bits pixel_seed, Bits sample, uint32_t count, int depth)
      : seed_(pixel_seed), sample_(sample), count_(count), depth_(depth) {}

  /// Within the pixel, where most light is smooth and most edges run along an axis, Sobol's points are
  /// better. They are Owen-scrambled by hashing (Burley, "Practical Hash-based Owen Scrambling", 2020).
  HWY_INLINE Sample2 in_pixel() const {
    // Sobol's second dimension is Pascal's triangle modulo 2, which takes five folds to multiply by.
    Bits second = sample_ ^ (shift_right<1>(sample_) & 0x55555555U);
    second = second ^ (shift_right<2>(second) & 0x33333333U);
    second = second ^ (shift_right<4>(second) & 0x0F0F0F0FU);
    second = second ^ (shift_right<8>(second) & 0x00FF00FFU);
    second = second ^ shift_right<16>(second);
    const Bits seed = seed_of(Use::kPixel);
    return {unit_of(scrambled(sample_, seed)), unit_of(scrambled(second, next(seed)))};
  }

  /// Each dimension deals its points to the samples in an order of its own, so that none is like another.
  HWY_INLINE Sample2 square(Use use) const {
    const Bits seed = seed_of(use);
    const Floats place = place_among_all(seed);
    return {to_unit(place), unit_of(bit_cast<uint32_t>(to_ints(place)) * kGolden + next(seed))};
  }

  /// The first coordinate alone.
  HWY_INLINE Floats line(Use use) const { return to_unit(place_among_all(seed_of(use))); }

  /// Cheaper, since it keeps the samples' order. Dimensions drawn this way are alike, so they suit only terms
  /// that add up and do not multiply.
  HWY_INLINE Sample2 lattice(Use use) const {
    const Bits shift = seed_of(use);
    return {unit_of(sample_ * (UINT32_MAX / count_) + shift), unit_of(sample_ * kGolden + next(shift))};
  }

 private:
  static constexpr uint32_t kGolden = 0x9E3779B9;

  HWY_INLINE Bits seed_of(Use use) const {
    return hash(seed_ + (depth_ * uint32_t(Use::kCount) + uint32_t(use)) * kGolden);
  }
  static HWY_INLINE Bits next(Bits seed) { return (seed ^ shift_right<15>(seed)) * 0x2C1B3C6DU; }

  template <int kBits>
  static HWY_INLINE Bits swapped(Bits x, uint32_t mask) {
    return shift_left<kBits>(x & mask) | (shift_right<kBits>(x) & mask);
  }

  /// Flips each bit by a hash of those below it, with Nathan Vegdahl's constants, and then reverses them all.
  static HWY_INLINE Bits scrambled(Bits x, Bits seed) {
    x = ((x ^ x * 0x3D20ADEAU) + seed) * (shift_right<16>(seed) | 1U);
    x = x ^ x * 0x05526C56U;
    x = x ^ x * 0x53A22864U;
    x = swapped<8>(shift_left<16>(x) | shift_right<16>(x), 0x00FF00FF);
    return swapped<1>(swapped<2>(swapped<4>(x, 0x0F0F0F0F), 0x33333333), 0x55555555);
  }

  HWY_INLINE Floats to_unit(Floats place) const {
    return clamp(place * (1 / float(count_)), 0x1p-24F, 1 - 0x1p-24F);
  }

  /// From 0 up to the count. Numbers are mixed within a power of two, again and again until they lie under
  /// the count (Kensler, "Correlated Multi-Jittered Sampling", 2013).
  HWY_INLINE Floats place_among_all(Bits seed) const {
    const int bits = std::bit_width(count_ - 1);
    const uint32_t mask = (1U << bits) - 1;
    const auto mixed = [&](Bits x, Bits key) HWY_ATTR {
      x = ((x + key) * (shift_right<11>(key) | 1U)) & mask;
      return x ^ Bits(hn::ShiftRightSame(x.raw, (bits + 1) / 2));
    };
    const Bits second_seed = hash(seed);
    Ints rank = bit_cast<int32_t>(min(sample_, count_ - 1));
    for (Where is_out = everywhere(); any(is_out); is_out = below(int32_t(count_ - 1), rank))
      rank = select_ints(is_out,
                         bit_cast<int32_t>(mixed(mixed(bit_cast<uint32_t>(rank), second_seed),
                                                 shift_right<16>(second_seed) ^ shift_left<8>(seed))),
                         rank);
    const Floats place = to_floats(rank) + unit_of(seed) * float(count_);
    return place - zero_unless(place >= float(count_), float(count_));
  }

  Bits seed_, sample_;
  uint32_t count_, depth_;
};

/// The i-th of a well spread sequence that starts at `first` (Roberts's R2).
HWY_INLINE Floats shifted(Floats first, int i, double step = 0.7548776662466927) {
  const Floats x = first + float(i * step - int(i * step));
  return x - zero_unless(x >= 1, 1);
}
HWY_INLINE Sample2 shifted(const Sample2& first, int i) {
  return {shifted(first.u, i), shifted(first.v, i, 0.5698402909980532)};
}

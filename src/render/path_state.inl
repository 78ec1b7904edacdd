// What a path carries from one vertex to the next.

struct PathState {
  Ints slot;  ///< of its camera sample
  Bits seed, sample;
  Colors throughput = Colors::all(1.0F);
  Floats fog_left;  ///< the length after which there is no more fog
  Floats rough_bounces = 0.0F, specular_bounces = 0.0F, scatterings = 0.0F;
  Floats is_inscatter = 0.0F;        ///< 1 if its first turn was in fog
  Floats wavelength = 0.0F;          ///< in micrometres, once it has met glass that disperses
  Floats pdf = kDeltaPdf;            ///< of its last bounce, as in Bounce
  Floats3 normal = Floats3::zero();  ///< likewise

  /// Whether its light is smeared over the pixel's surroundings.
  HWY_INLINE Where is_blurred() const { return rough_bounces + scatterings > 0; }
};

/// A wave of them, by component.
class PathRows {
 public:
  HWY_INLINE PathState load(int first) const {
    PathState paths{};
    int row = 0;
    for_each_component(paths, [&]<class T>(Lanes<T>& value)
                                  HWY_ATTR { value = bit_cast<T>(Floats::load(&rows_[row++][first])); });
    return paths;
  }

  HWY_INLINE void pack(const PathState& paths, const Packer& packer, int first) {
    int row = 0;
    for_each_component(paths, [&](const auto& value)
                                  HWY_ATTR { packer.store(bit_cast<float>(value), &rows_[row++][first]); });
  }

 private:
  template <class SomePaths, class Visit>
  static HWY_INLINE void for_each_component(SomePaths& p, const Visit& visit) {
    const auto each = [&](auto&... values) HWY_ATTR { (visit(values), ...); };
    each(p.slot, p.seed, p.sample, p.throughput.x, p.throughput.y, p.throughput.z, p.fog_left,
         p.rough_bounces, p.specular_bounces, p.scatterings, p.is_inscatter, p.wavelength, p.pdf, p.normal.x,
         p.normal.y, p.normal.z);
  }

  std::array<Row<float>, sizeof(PathState) / sizeof(Floats)> rows_{};
};

/// The light that reaches the eye by a vector of paths, from one of their rays and the vertex at its end.
class Tally {
 public:
  HWY_INLINE Tally(const PathState& paths, std::optional<double> limit)
      : paths_(paths), limit_(float(std::min<double>(limit.value_or(kEndless), kEndless))) {}

  /// `render.clamp` limits light that has bounced, or that stands for a bounce.
  HWY_INLINE void add(const Colors& light, Where lanes, bool costs_a_bounce = false) {
    Colors seen = min(max(paths_.throughput * light, Colors::zero()), Colors::all(kEndless));
    if (limit_ < kEndless) {
      const Where is_limited =
          (costs_a_bounce ? everywhere() : paths_.is_blurred()) & (largest(seen) > limit_);
      seen = seen * select(is_limited, limit_ / largest(seen), 1.0F);
    }
    radiance += zero_unless(lanes, seen);
    inscatter += zero_unless(lanes & (paths_.is_inscatter > 0), seen);
  }

  Colors radiance = Colors::zero(), inscatter = Colors::zero();

 private:
  const PathState& paths_;
  float limit_;
};

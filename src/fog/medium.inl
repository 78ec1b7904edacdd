// The medium along straight lines: the endless fog's closed forms, the phase function, and optical depths.

/// 1 - exp(-depth), without the cancellation in thin fog.
HWY_INLINE Floats opacity_of(Floats depth) { return depth * mean_decay(depth); }

/// -ln(1 - x) / x.
HWY_INLINE Floats log_ratio(Floats x) {
  const Where is_small = abs(x) < 0.1F;
  const Floats near_zero = series::polynomial(x, series::terms<float, 7>(1, 1, 1, false));
  return none(!is_small) ? near_zero : select(is_small, near_zero, -log(1 - x) / x);
}

/// Optical depths are cut off here, where nothing gets through.
inline constexpr float kDeepest = 1e6F;

/// The endless fog along a line, where its extinction is exp(exponent - slope x distance).
struct HeightFogLine {
  /// Fog is absent below the first, and opaque long before the second.
  static constexpr float kLeastExponent = -60, kMostExponent = 40;

  const HeightFog& fog;
  Floats exponent, slope;

  HWY_INLINE HeightFogLine(const HeightFog& height_fog, const TwoFloat3& origin, const Floats3& direction)
      : fog(height_fog),
        exponent(height_fog.log_density - height_fog.falloff * (origin - splat(height_fog.base)).y),
        slope(height_fog.falloff * direction.y) {}

  HWY_INLINE Floats extinction(Floats distance) const {
    return fog.falloff == 0 ? fog.density : exp(min(exponent - slope * distance, kMostExponent));
  }

  /// Counted from the thicker end, since the other may be too thin for a float.
  HWY_INLINE Floats depth(Floats from, Floats length) const {
    if (fog.falloff == 0 || fog.density == 0) return min(fog.density * length, kDeepest);
    const Floats thickest = extinction(select(slope < 0, from + length, from));
    return min(thickest * (length * mean_decay(min(abs(slope) * length, 1e30F))), kDeepest);
  }

  /// How far the line goes before the fog is thick enough to count.
  HWY_INLINE Floats clear_stretch() const {
    if (fog.falloff == 0) return 0.0F;
    return zero_unless(exponent < kLeastExponent,
                       select(slope < 0, min((exponent - kLeastExponent) / slope, kEndless), kEndless));
  }

  /// All the way out of the fog, along a line that rises.
  HWY_INLINE Floats depth_to_sky() const {
    return select(slope > 0, min(extinction(0.0F) / slope, kDeepest), kDeepest);
  }
};

/// Henyey and Greenstein's phase function, between the way that the eye looks and the way to the light.
struct Phase {
  float g;

  /// It is the pdf of `sample` too.
  HWY_INLINE Floats eval(const Floats3& view, const Floats3& direction) const {
    if (g == 0) return 0.25F / kPiF;
    // 1 + g^2 - 2 g cos, in a form that keeps its digits at the peak.
    const Floats3 off = g > 0 ? direction - view : direction + view;
    const float narrow = 1 - std::abs(g);
    const Floats spread = narrow * narrow + std::abs(g) * dot(off, off);
    return narrow * (1 + std::abs(g)) * (0.25F / kPiF) / (spread * sqrt(spread));
  }

  HWY_INLINE Floats3 sample(const Floats3& view, const Sample2& sample) const {
    // The inverse of the distribution, as 1 - cos from the peak. It has no division by g.
    const float size = std::abs(g);
    const Floats away = (1 - size) / (1 + size - 2 * size * sample.u);
    const Floats drop = 2 * sample.u * square(away) * (1 + size - size * sample.u);
    const Floats ring = sqrt(max(drop * (2 - drop), 0.0F));
    const auto [sin, cos] = sin_cos_turns(sample.v);
    return Basis(g < 0 ? -view : view).to_world({ring * cos, ring * sin, 1 - drop});
  }
};

/// A number from 0 to 1 that shifts a ray's steps through volumes. Fixed steps are finer instead, so that
/// they show no bands.
struct Jitter {
  Floats shift;
  Where is_fixed;

  static HWY_INLINE Jitter fixed() { return {0.5F, everywhere()}; }
};

/// Adds the optical depth of the volumes along the rays.
void add_volume_depth(const Medium& medium, const TwoFloat3& origin, const Floats3& direction,
                      const Floats& reach, const Jitter& jitter, const Where& lanes, Floats& depth);

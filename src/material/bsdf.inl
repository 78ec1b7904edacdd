// How a point of a surface turns light that arrives into light that leaves.
// Directions are unit vectors that point away from the surface.

/// A material with its textures looked up.
struct BsdfParams {
  Ints kind = kNoBsdf;
  Colors color = Colors::zero();
  Floats metallic = 0.0F, roughness = 0.0F, ior = 1.0F;
  Floats dispersion = 0.0F;  ///< as in MaterialRecord

  /// For light of that wavelength in micrometres, where it is not 0.
  HWY_INLINE void disperse(Floats wavelength) {
    constexpr auto kAtYellow = float(1 / (Cauchy::kYellow * Cauchy::kYellow));
    ior = select(wavelength > 0, max(ior + dispersion * (1 / square(wavelength) - kAtYellow), 0.01F), ior);
  }
};

struct BsdfValue {
  Colors f;    ///< times the cosine
  Floats pdf;  ///< of `sample`, for each steradian
};

/// The pdf of a direction that no other technique can find, such as a mirror image.
inline constexpr float kDeltaPdf = kEndless;

struct BsdfSample {
  Floats3 direction;
  Colors weight;  ///< f over the pdf
  Floats pdf;
};

struct Branch {
  Floats3 direction;
  Colors weight;
};

/// All that one facet does with a ray.
struct Branches {
  Branch reflected, refracted;
  Floats ratio;  ///< the index on the ray's side over that on the other
};

/// The surface as the eye meets it.
struct ShadingFrame {
  Floats3 to_eye;
  Floats3 facing;  ///< the true normal, on the eye's side
  Floats3 normal;  ///< the shading normal, on the same side
  Floats alpha;    ///< of GGX; under kMirrorAlpha, it is a mirror
};

/// A metal, or a Lambert base under a clear coat, as in glTF. Light that the microfacets mask is given back
/// to their lobe (Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019), and the
/// base gets all that the coat does not reflect, so a white surface loses nothing.
class PbrLobes {
 public:
  HWY_NOINLINE void prepare(const BsdfParams& params, const ShadingFrame& frame, const GgxAlbedo& table) {
    const Floats cos_eye = dot(frame.to_eye, frame.normal);
    const auto [scale, bias] = albedo_of(table, frame.alpha < kMirrorAlpha, params.roughness, cos_eye);
    const Floats lost = 1 / (scale + bias) - 1, coat_gain = 1 + kDielectric * lost;
    const Colors metal_gain = Colors::all(1.0F) + min(params.color, Colors::all(1.0F)) * lost;
    f90_ = mix(Colors::all(coat_gain), metal_gain, params.metallic);
    f0_ = mix(Colors::all(kDielectric * coat_gain), params.color * metal_gain, params.metallic);
    base_ = params.color * ((1 - params.metallic) * (1 - (kDielectric * scale + bias) * coat_gain));
    const Floats glossy = luminance(f0_ * scale + f90_ * bias), matte = luminance(base_);
    glossy_share_ = select(matte > 0, clamp(glossy / (glossy + matte), 0.15F, 0.95F), 1.0F);
  }

  HWY_INLINE Where has_base() const { return glossy_share_ < 1; }
  HWY_INLINE Colors mirrored(const ShadingFrame& frame) const {
    return mix(f0_, f90_, schlick_weight(dot(frame.to_eye, frame.normal)));
  }

  HWY_NOINLINE void eval(const ShadingFrame& frame, const Floats3& direction, BsdfValue& value) const {
    const Floats cos_eye = dot(frame.to_eye, frame.normal),
                 cos_light = max(dot(direction, frame.normal), 0.0F);
    const Floats3 half = unit(frame.to_eye + direction);
    const Floats facets = zero_unless(frame.alpha >= kMirrorAlpha, D_GGX(frame.alpha, half, frame.normal));
    const Floats lambert = cos_light * (1 / kPiF);
    value.f =
        base_ * lambert + mix(f0_, f90_, schlick_weight(dot(half, frame.to_eye))) *
                              (facets * V_SmithGGXCorrelated(frame.alpha, cos_eye, cos_light) * cos_light);
    value.pdf = mix(lambert, facets * visible_normal_norm(frame.alpha, cos_eye), glossy_share_);
  }

  /// `result` comes with a cosine-weighted direction, which serves the base.
  HWY_NOINLINE void sample(const ShadingFrame& frame, const Floats3& facet, const Floats& pick,
                           BsdfSample& result) const {
    const Where is_glossy = pick < glossy_share_, is_mirror = is_glossy & (frame.alpha < kMirrorAlpha);
    result.direction = select(is_glossy, reflect(-frame.to_eye, facet), result.direction);
    BsdfValue value;
    eval(frame, result.direction, value);
    result.weight = select(is_mirror, mirrored(frame), value.f) *
                    (1 / select(is_mirror, glossy_share_, max(value.pdf, 1e-20F)));
    result.pdf = select(is_mirror, kDeltaPdf, value.pdf);
  }

 private:
  static HWY_INLINE std::array<Floats, 2> albedo_of(const GgxAlbedo& table, Where is_mirror, Floats roughness,
                                                    Floats cos_eye) {
    constexpr float kLast = GgxAlbedo::kSide - 1;
    const Floats x = clamp(sqrt(cos_eye), 0.0F, 1.0F) * kLast, y = clamp(roughness, 0.0F, 1.0F) * kLast;
    const Ints column = to_ints(min(x, kLast - 1)), row = to_ints(min(y, kLast - 1));
    const auto above = gather_run<4>(&table.entries.data()->scale, row * GgxAlbedo::kSide + column, 2);
    const auto under = gather_run<4>(&table.entries.data()->scale, (row + 1) * GgxAlbedo::kSide + column, 2);
    const auto blend = [&](int k) HWY_ATTR {
      const Floats across = x - to_floats(column);
      return mix(mix(above[k], above[k + 2], across), mix(under[k], under[k + 2], across),
                 y - to_floats(row));
    };
    const Floats grazing = schlick_weight(cos_eye);
    return {select(is_mirror, 1 - grazing, blend(0)), select(is_mirror, grazing, blend(1))};
  }

  Colors f0_, f90_, base_;
  Floats glossy_share_;  ///< of samples
};

/// Each visible microfacet reflects or refracts by Fresnel's equations. What would leave on the wrong side of
/// the surface is mirrored back out, so frosted glass loses no light either.
class GlassLobes {
 public:
  HWY_INLINE void prepare(const BsdfParams& params, Where is_inside) {
    tint_ = params.color;
    ratio_ = select(is_inside, params.ior, 1 / params.ior);
  }

  HWY_NOINLINE void eval(const ShadingFrame& frame, const Floats3& direction, BsdfValue& value) const {
    const Where is_through = dot(direction, frame.facing) < 0;
    value.pdf = zero_unless(frame.alpha >= kMirrorAlpha,
                            unfolded_pdf(frame, direction, is_through) +
                                unfolded_pdf(frame, reflect(direction, frame.facing), is_through));
    value.f = select(is_through, tint_, Colors::all(1.0F)) * value.pdf;
  }

  HWY_NOINLINE void sample(const ShadingFrame& frame, const Floats3& facet, const Floats& pick,
                           BsdfSample& result) const {
    const Dielectric fresnel(ratio_, dot(frame.to_eye, facet));
    const Where is_through = pick >= fresnel.reflectance;
    result = {leaving(frame, facet, fresnel, is_through), select(is_through, tint_, Colors::all(1.0F)),
              kDeltaPdf};
    if (none(frame.alpha >= kMirrorAlpha)) return;
    BsdfValue value;
    eval(frame, result.direction, value);
    result.pdf = select(frame.alpha >= kMirrorAlpha, value.pdf, kDeltaPdf);
  }

  HWY_INLINE Branches branches(const ShadingFrame& frame, const Floats3& facet) const {
    const Dielectric fresnel(ratio_, dot(frame.to_eye, facet));
    return {{leaving(frame, facet, fresnel, nowhere()), Colors::all(fresnel.reflectance)},
            {leaving(frame, facet, fresnel, everywhere()), tint_ * (1 - fresnel.reflectance)},
            ratio_};
  }

 private:
  HWY_INLINE Floats3 leaving(const ShadingFrame& frame, const Floats3& facet, const Dielectric& fresnel,
                             Where is_through) const {
    const Floats bend = ratio_ * dot(frame.to_eye, facet) - fresnel.cos_out;
    const Floats3 direction =
        select(is_through, normalize(facet * bend - frame.to_eye * ratio_), reflect(-frame.to_eye, facet));
    return select(is_through ^ (dot(direction, frame.facing) < 0), reflect(direction, frame.facing),
                  direction);
  }

  HWY_INLINE Floats unfolded_pdf(const ShadingFrame& frame, const Floats3& direction,
                                 Where is_through) const {
    Floats3 half = unit(frame.to_eye * select(is_through, ratio_, 1.0F) + direction);
    half = half * with_sign_of(dot(half, frame.normal), 1);
    const Floats cos_in = dot(frame.to_eye, half), cos_out = dot(direction, half);
    const Floats reflectance = Dielectric(ratio_, cos_in).reflectance;
    const Floats spreading = 4 * cos_in * -cos_out / max(square(ratio_ * cos_in + cos_out), 1e-12F);
    const Floats share =
        select(is_through, zero_unless(cos_out < 0, (1 - reflectance) * spreading), reflectance);
    return zero_unless(cos_in > 0, share * D_GGX(frame.alpha, half, frame.normal) *
                                       visible_normal_norm(frame.alpha, dot(frame.to_eye, frame.normal)));
  }

  Colors tint_;
  Floats ratio_;  ///< the index on the eye's side over that on the other
};

class Bsdf {
 public:
  /// The normals point out of the object; the ray may come from either side. `table` is needed for `pbr`
  /// alone.
  HWY_INLINE Bsdf(const BsdfParams& params, const Floats3& to_eye, const Floats3& normal,
                  const Floats3& shading_normal, const GgxAlbedo* table)
      : color_(params.color), is_pbr_(same(params.kind, kPbr)), is_glass_(same(params.kind, kGlass)) {
    const Where is_inside = dot(to_eye, normal) < 0;
    frame_ = {to_eye, select(is_inside, -normal, normal), select(is_inside, -shading_normal, shading_normal),
              square(params.roughness)};
    has_lobes_ = same(params.kind, kDiffuse);
    if (none(is_glossy())) return;

    // Near a silhouette a smoothed normal may face away, or mirror the eye into the surface.
    const Where is_astray =
        (dot(to_eye, frame_.normal) <= 0) | (dot(reflect(-to_eye, frame_.normal), frame_.facing) <= 0);
    frame_.normal = select(is_glossy() & is_astray, frame_.facing, frame_.normal);
    // Glass of the index of air bends nothing, however rough it is.
    frame_.alpha = zero_unless(!(is_glass_ & (abs(params.ior - 1) < 1e-3F)), frame_.alpha);
    has_lobes_ = has_lobes_ | (is_glossy() & (frame_.alpha >= kMirrorAlpha));
    if (any(is_glass_)) glass_.prepare(params, is_inside);
    if (none(is_pbr_)) return;
    pbr_.prepare(params, frame_, *table);
    has_lobes_ = has_lobes_ | (is_pbr_ & pbr_.has_base());
  }

  HWY_INLINE const ShadingFrame& frame() const { return frame_; }
  HWY_INLINE Where is_glass() const { return is_glass_; }
  /// Whether it is more than Lambert's law.
  HWY_INLINE Where is_glossy() const { return is_pbr_ | is_glass_; }
  /// Glass, or a mirror.
  HWY_INLINE Where is_specular() const { return is_glass_ | (is_pbr_ & (frame_.alpha < kMirrorAlpha)); }
  /// Whether it gives anything but mirror images, so that `eval` is worth asking.
  HWY_INLINE Where has_lobes() const { return has_lobes_; }

  /// Without mirror images. An opaque surface goes by its shading normal alone.
  HWY_INLINE BsdfValue eval(const Floats3& direction) const {
    const Floats lambert = zero_unless(!is_glass_, max(dot(direction, frame_.normal), 0.0F) * (1 / kPiF));
    BsdfValue value{color_ * lambert, lambert};
    const auto use = [&](const auto& lobes, Where own) HWY_ATTR {
      if (none(own)) return;
      BsdfValue some;
      lobes.eval(frame_, direction, some);
      value = {select(own, some.f, value.f), select(own, some.pdf, value.pdf)};
    };
    use(pbr_, is_pbr_);
    use(glass_, is_glass_ & has_lobes_);
    return value;
  }

  /// `pick`, from 0 to 1, chooses among the lobes.
  HWY_INLINE BsdfSample sample(const Sample2& sample, Floats pick) const {
    const Basis basis(frame_.normal);
    const Floats3 local = sample_cosine(sample);
    BsdfSample result{basis.to_world(local), color_, local.z * (1 / kPiF)};
    if (none(is_glossy())) return result;

    const Floats3 facet = facet_for(basis, sample);
    const auto use = [&](const auto& lobes, Where own) HWY_ATTR {
      if (none(own)) return;
      BsdfSample some = result;
      lobes.sample(frame_, facet, pick, some);
      result = {select(own, some.direction, result.direction), select(own, some.weight, result.weight),
                select(own, some.pdf, result.pdf)};
    };
    use(pbr_, is_pbr_);
    use(glass_, is_glass_);
    return result;
  }

  /// For a photon on a surface that `is_specular`.
  HWY_INLINE Branches branches(const Sample2& sample) const {
    const Floats3 facet = facet_for(Basis(frame_.normal), sample);
    Branches both{{reflect(-frame_.to_eye, facet), any(is_pbr_) ? pbr_.mirrored(frame_) : Colors::zero()},
                  {facet, Colors::zero()},
                  1.0F};
    if (none(is_glass_)) return both;
    const auto [reflected, refracted, ratio] = glass_.branches(frame_, facet);
    return {{select(is_glass_, reflected.direction, both.reflected.direction),
             select(is_glass_, reflected.weight, both.reflected.weight)},
            {refracted.direction, zero_unless(is_glass_, refracted.weight)},
            ratio};
  }

 private:
  HWY_INLINE Floats3 facet_for(const Basis& basis, const Sample2& sample) const {
    const Where is_rough = is_glossy() & (frame_.alpha >= kMirrorAlpha);
    if (none(is_rough)) return frame_.normal;
    return select(is_rough,
                  basis.to_world(sample_visible_normal(frame_.alpha, basis.to_local(frame_.to_eye), sample)),
                  frame_.normal);
  }

  Colors color_;
  Where is_pbr_, is_glass_, has_lobes_;
  ShadingFrame frame_;
  PbrLobes pbr_;
  GlassLobes glass_;
};

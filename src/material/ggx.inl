// The GGX microfacet model, whose width `alpha` is the roughness squared, and Fresnel's terms.

/// A narrower lobe is a mirror.
inline constexpr float kMirrorAlpha = float(kMirrorRoughness * kMirrorRoughness);

/// glTF's reflectance at normal incidence.
inline constexpr float kDielectric = 0.04F;

/// Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007). The sine comes from a
/// cross product, since 1 - cos^2 has no digits left in a narrow lobe.
HWY_INLINE Floats D_GGX(Floats alpha, const Floats3& half, const Floats3& normal) {
  const Floats3 across = cross(half, normal);
  const Floats cosine = dot(half, normal);
  return zero_unless(cosine > 0, square(alpha / (dot(across, across) + square(alpha * cosine))) * (1 / kPiF));
}

HWY_INLINE Floats smith_root(Floats alpha, Floats cosine) {
  return sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/// G2 / (4 cos cos), from Heitz, "Understanding the Masking-Shadowing Function" (2014).
HWY_INLINE Floats V_SmithGGXCorrelated(Floats alpha, Floats cos_eye, Floats cos_light) {
  return 0.5F / max(cos_light * smith_root(alpha, cos_eye) + cos_eye * smith_root(alpha, cos_light), 1e-12F);
}

/// G1 / (4 cos): times D, the pdf of the directions that visible normals reflect the eye into.
HWY_INLINE Floats visible_normal_norm(Floats alpha, Floats cos_eye) {
  return 0.5F / (cos_eye + smith_root(alpha, cos_eye));
}

/// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023). The surface's normal is +z.
HWY_INLINE Floats3 sample_visible_normal(Floats alpha, const Floats3& to_eye, const Sample2& sample) {
  const Floats3 stretch{alpha, alpha, 1.0F}, eye = normalize(to_eye * stretch);
  const Floats height = (1 - sample.v) * (1 + eye.z), ring = sqrt(max(1 - square(height - eye.z), 0.0F));
  const auto [sin, cos] = sin_cos_turns(sample.u);
  return normalize(Floats3{ring * cos + eye.x, ring * sin + eye.y, max(height, 1e-9F)} * stretch);
}

/// The share of the way from f0 to f90 (Schlick, 1994).
HWY_INLINE Floats schlick_weight(Floats cosine) {
  const Floats x = clamp(1 - cosine, 0.0F, 1.0F);
  return square(square(x)) * x;
}

/// Fresnel's equations for unpolarised light. `ratio` is the index on this side over that on the other.
struct Dielectric {
  Floats cos_out, reflectance;

  HWY_INLINE Dielectric(Floats ratio, Floats cos_in)
      : cos_out(sqrt(max(1 - ratio * ratio * (1 - cos_in * cos_in), 0.0F))),
        reflectance(select(cos_out > 0,
                           0.5F * (square((ratio * cos_in - cos_out) / (ratio * cos_in + cos_out)) +
                                   square((cos_in - ratio * cos_out) / (cos_in + ratio * cos_out))),
                           1.0F)) {}
};

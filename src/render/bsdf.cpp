#include "render/bsdf.h"

#include "core/color.h"

namespace fieldbake {
namespace {

constexpr double kDielectric = 0.04;  // glTF's reflectance at normal incidence
constexpr double kMirrorAlpha = 4e-4;

double grazing(double cosine) { return square(square(1 - cosine)) * (1 - cosine); }
/// What the coat of a dielectric lets through.
double transmitted(double cosine) { return (1 - kDielectric) * (1 - grazing(cosine)); }

double ggx(double alpha, double cos_half) {
  return square(alpha) / (kPi * square(square(cos_half) * (square(alpha) - 1) + 1));
}

/// The cosine, widened by Smith's masking.
double masked(double alpha, double cosine) {
  return std::sqrt(square(alpha) + (1 - square(alpha)) * square(cosine));
}

/// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
Vec3 visible_normal(double alpha, Vec3 to_eye, Sample2 sample) {
  const Vec3 stretch{alpha, alpha, 1}, eye = normalize(to_eye * stretch);
  const double z = (1 - sample.v) * (1 + eye.z) - eye.z, ring = std::sqrt(std::max(0.0, 1 - z * z));
  const auto [sin, cos] = maths::sin_cos_turns(sample.u);
  return normalize((Vec3{ring * cos, ring * sin, z} + eye) * stretch);
}

}  // namespace

Bsdf::Bsdf(const Finish& finish, Vec3 to_eye, Vec3 normal, Vec3 shading_normal)
    : finish_(finish),
      is_inside_(dot(to_eye, normal) < 0),
      to_eye_(to_eye),
      facing_(is_inside_ ? -normal : normal),
      normal_(is_inside_ ? -shading_normal : shading_normal),
      alpha_(square(finish.roughness) < kMirrorAlpha ? 0 : square(finish.roughness)) {
  if (finish.kind == Finish::kDiffuse) return;
  // Near a silhouette a smoothed normal may face away, or mirror the eye into the surface.
  if (dot(to_eye, normal_) <= 0 || dot(reflect(-to_eye, normal_), facing_) <= 0) normal_ = facing_;
  if (finish.kind != Finish::kPbr) return;
  const double glossy = luminance(schlick(dot(to_eye, normal_))),
               matte = (1 - finish.metallic) * luminance(finish.color);
  glossy_share_ = matte > 0 ? std::clamp(glossy / (glossy + matte), 0.25, 0.9) : 1;
}

bool Bsdf::is_rough() const {
  return finish_.kind == Finish::kDiffuse ||
         (finish_.kind == Finish::kPbr && (alpha_ > 0 || glossy_share_ < 1));
}

Vec3 Bsdf::schlick(double cosine) const {
  return mix(mix(Vec3::all(kDielectric), finish_.color, finish_.metallic), Vec3::all(1), grazing(cosine));
}

/// The cosine lobe about the smoothed normal, with what would go into the surface folded back out.
double Bsdf::lambert(Vec3 direction) const {
  const double folded = normal_ == facing_ ? 0 : std::max(0.0, dot(reflect(direction, facing_), normal_));
  return (std::max(0.0, dot(direction, normal_)) + folded) / kPi;
}

Vec3 Bsdf::reflectance(Vec3 direction) const {
  if (dot(direction, facing_) <= 0) return {};
  if (finish_.kind == Finish::kDiffuse) return finish_.color * lambert(direction);
  const double cos_eye = dot(to_eye_, normal_), cos_light = dot(direction, normal_);
  if (cos_light <= 0) return {};
  // The base is seen through the coat twice. glTF's own mix reflects more than it receives at a graze.
  const Vec3 matte = finish_.color * ((1 - finish_.metallic) * transmitted(cos_eye) * transmitted(cos_light) *
                                      cos_light / kPi);
  if (alpha_ == 0) return matte;
  const Vec3 half = normalize(to_eye_ + direction);
  const double visibility = 0.5 / (cos_light * masked(alpha_, cos_eye) + cos_eye * masked(alpha_, cos_light));
  return matte + schlick(dot(half, to_eye_)) * (ggx(alpha_, dot(half, normal_)) * visibility * cos_light);
}

double Bsdf::density(Vec3 direction) const {
  const double matte = (1 - glossy_share_) * lambert(direction);
  if (glossy_share_ == 0 || alpha_ == 0) return matte;
  const double cos_eye = dot(to_eye_, normal_), cos_half = dot(normalize(to_eye_ + direction), normal_);
  return matte + glossy_share_ * ggx(alpha_, cos_half) / (2 * (cos_eye + masked(alpha_, cos_eye)));
}

Scattering Bsdf::scatter(Sample2 sample, double pick) const {
  if (finish_.kind == Finish::kGlass) return through_glass(pick);
  const Basis basis(normal_);
  if (pick >= glossy_share_) {
    const Vec3 direction = basis.to_world(on_hemisphere(sample));
    return {dot(direction, facing_) < 0 ? reflect(direction, facing_) : direction};
  }
  if (alpha_ == 0) return {reflect(-to_eye_, normal_), schlick(dot(to_eye_, normal_)) / glossy_share_, true};
  return {reflect(-to_eye_, basis.to_world(visible_normal(alpha_, basis.to_local(to_eye_), sample)))};
}

Scattering Bsdf::through_glass(double pick) const {
  const double ratio = is_inside_ ? finish_.ior : 1 / finish_.ior, cos_in = dot(to_eye_, normal_);
  const double cos_out = std::sqrt(std::max(0.0, 1 - square(ratio) * (1 - square(cos_in))));
  const double fresnel = (square((ratio * cos_in - cos_out) / (ratio * cos_in + cos_out)) +
                          square((cos_in - ratio * cos_out) / (cos_in + ratio * cos_out))) /
                         2;
  if (!(pick >= fresnel)) return {reflect(-to_eye_, normal_), Vec3::all(1), true};
  const Vec3 bent = normalize(normal_ * (ratio * cos_in - cos_out) - to_eye_ * ratio);
  return {dot(bent, facing_) > 0 ? reflect(bent, facing_) : bent, finish_.color, true};
}

}  // namespace fieldbake

// How a point of a surface turns light that arrives into light that leaves.
#pragma once

#include "core/directions.h"

namespace fieldbake {

/// A material with its textures looked up.
struct Finish {
  enum Kind { kEmissive, kDiffuse, kPbr, kGlass };

  Kind kind = kDiffuse;
  Vec3 color, emission;
  double metallic = 0, roughness = 0, ior = 1;
};

struct Scattering {
  Vec3 direction;
  Vec3 weight;  ///< for a specular one only; the others are weighed by `reflectance` over `density`
  bool is_specular = false;
};

/// Directions are unit vectors that point away from the surface.
class Bsdf {
 public:
  /// The normals point out of the object; the ray may come from either side.
  Bsdf(const Finish& finish, Vec3 to_eye, Vec3 normal, Vec3 shading_normal);

  /// The true normal, on the eye's side.
  Vec3 facing() const { return facing_; }
  /// Whether it reflects anything but mirror images.
  bool is_rough() const;

  bool has_mirror() const {
    return finish_.kind == Finish::kGlass || (finish_.kind == Finish::kPbr && alpha_ == 0);
  }
  bool has_one_lobe() const { return finish_.kind == Finish::kDiffuse || glossy_share_ == 1; }

  /// The BSDF times the cosine, without mirror images.
  Vec3 reflectance(Vec3 direction) const;
  /// That of `scatter` for each steradian, without mirror images.
  double density(Vec3 direction) const;
  /// `pick`, from 0 to 1, chooses among the lobes.
  Scattering scatter(Sample2 sample, double pick) const;

 private:
  Scattering through_glass(double pick) const;
  Vec3 schlick(double cosine) const;
  double lambert(Vec3 direction) const;

  Finish finish_;
  bool is_inside_;
  Vec3 to_eye_, facing_, normal_;
  double alpha_;             ///< GGX width; 0 is a mirror
  double glossy_share_ = 0;  ///< of samples
};

}  // namespace fieldbake

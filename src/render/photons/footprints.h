// The light that photons bring to surfaces.
#pragma once

#include "render/photons/photon_paths.h"
#include "render/photons/photon_tree.h"

namespace fieldbake {

/// A short piece of a photon's beam, round where it lands. Its cross-section is an ellipse, over which the
/// irradiance falls as (1 - r^2)^3. Any surface that crosses it is lit, so corners and seams lose nothing.
struct Footprint {
  Float3 centre;                        ///< from the eye
  Float3 inverse_major, inverse_minor;  ///< along each axis, over its half-length
  Float3 inverse_depth;                 ///< likewise, along the normal of the surface that it landed on
  Float3 toward;                        ///< the light
  Float3 power;                         ///< the irradiance in its middle
  float clearance;                      ///< how far back along the beam a wall would shade it

  /// Bounds are a box. With its corners go the greatest share of the light's irradiance that one point of the
  /// light brings there, and the shortest diagonal of a footprint's own box.
  static PhotonBounds join(const PhotonBounds& a, const PhotonBounds& b);

  /// Whether a pixel's samples may share a leaf out with little noise: it is faint, or all of it coincides.
  static bool can_be_shared(const PhotonBounds& leaf) {
    constexpr double kFaint = 0.08, kCoincident = 1.4;
    const Vec3 diagonal = widen(leaf[1].vector) - widen(leaf[0].vector);
    return leaf[0].number < kFaint || dot(diagonal, diagonal) < square(kCoincident * leaf[1].number);
  }
};

/// No half-axis is under `least_size(distance from the eye)`.
PhotonTree<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                    FunctionRef<double(double)> least_size);

}  // namespace fieldbake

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

  /// Bounds are a box. With its corners go the greatest `noise` and `brightness` of what it holds.
  static PhotonBounds join(const PhotonBounds& a, const PhotonBounds& b);
  /// The relative noise of a pixel whose samples share the footprints out.
  static float noise(const PhotonBounds& box) { return box[0].number; }
  /// The irradiance over the light's own.
  static float brightness(const PhotonBounds& box) { return box[1].number; }
  static bool can_be_shared(const PhotonBounds& box) { return noise(box) < 0.012F; }
};

/// No half-axis is under `least_size(distance from the eye)`, which is at least a third of a pixel.
PhotonTree<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                    FunctionRef<double(double)> least_size);

}  // namespace fieldbake

// The light that photons bring to surfaces.
#pragma once

#include "render/photons/photon_paths.h"
#include "render/photons/photon_tree.h"

namespace fieldbake {

/// Where light lands.
struct Patch {
  Vec3 centre;  ///< from the eye
  Vec3 direction, normal;
  Vec3 flux;
  double run = 0, brightness = 0;  ///< as in Waypoint and Footprint
  int32_t source = -1;             ///< as in Waypoint

  /// Across the light's direction.
  std::array<Vec3, 2> axes() const;
};

/// A short piece of a photon's beam, round where it lands. Its cross-section is an ellipse, over which the
/// irradiance falls as (1 - r^2)^3. Any surface that crosses it is lit, so corners and seams lose nothing.
struct Footprint {
  Float3 centre;                        ///< from the eye
  Float3 inverse_major, inverse_minor;  ///< along each axis, over its half-length
  Float3 inverse_depth;                 ///< likewise, along the normal of the surface that it landed on
  Float3 toward;                        ///< the light
  Float3 power;                         ///< the irradiance in its middle
  float clearance;                      ///< how far back along the beam a wall would shade it
  float brightness;                     ///< the irradiance there over the light's own
  float source;                         ///< as in Waypoint

  static constexpr float kBright = 0.15F;
  /// Whether the noise of sharing it among the samples of so wide a pixel would go unseen.
  bool can_be_shared(double pixel) const;

  /// The section is in the patch's axes.
  static Footprint of(const Patch& patch, const Ellipse& section);
  Vec3 flux() const;
  /// Its half-axes, carried along the beam onto its surface.
  std::array<Vec3, 2> on_surface() const;

  /// A box. With its upper corner goes the greatest brightness within it.
  PhotonBounds bounds() const;
  static PhotonBounds join(const PhotonBounds& a, const PhotonBounds& b);
  /// Fainter ones are wider, and are skipped more often.
  static int class_of(const PhotonBounds& box) {
    return int(box[1].number < kBright) + int(box[1].number < kBright / 16) +
           int(box[1].number < kBright / 256);
  }
};

inline Vec3 half_axis(const Float3& inverse) { return widen(inverse) / dot(widen(inverse), widen(inverse)); }

/// No half-axis is under `least_size(distance from the eye)`.
Buffer<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                FunctionRef<double(double)> least_size);

}  // namespace fieldbake

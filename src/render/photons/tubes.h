// The light that photons bring to fog.
#pragma once

#include "render/photons/photon_paths.h"
#include "render/photons/photon_tree.h"

namespace fieldbake {

/// A straight piece of a photon's trail. Its cross-section is a footprint's, and follows its neighbours
/// through a focus.
struct Tube {
  PhotonBounds capsule;  ///< round it: its ends, from the eye, and their radii
  Float3 axis;
  float length;
  Float3 power;
  float fading;  ///< the power at its end over that at its start
  Float3 cap;    ///< the normal of the plane that it ends on, so that it reaches through no wall
  /// At its start and at its end, for the first three parts of its Spread: half of its width.
  std::array<std::array<Float3, 2>, 3> widths;

  PhotonBounds bounds() const { return capsule; }
  static PhotonBounds join(const PhotonBounds& a, const PhotonBounds& b);
  static int class_of(const PhotonBounds&) { return 0; }
};

PhotonTree<Tube> tubes_of(const PhotonPaths& trails, Vec3 eye);

}  // namespace fieldbake

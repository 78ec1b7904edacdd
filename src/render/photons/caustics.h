// All the light that photons carry, made ready for a picture before its tiles.
#pragma once

#include <functional>

#include "render/photons/footprints.h"
#include "render/photons/tubes.h"

namespace fieldbake {

/// Of one lattice.
struct BentLight {
  /// A pixel's samples share out those that are faint and wide.
  PhotonTree<Footprint> unshared, shared;
  /// From few and wide footprints, for paths that have met a rough surface, which a focus would give
  /// fireflies.
  PhotonTree<Footprint> blurred;
  PhotonTree<Tube> tubes;
  float stray = 0;  ///< how far from the eye's real path its tubes may be looked for
  bool has_bands = false;
};

/// Where sharp footprints are kept for other runs, by number.
struct PhotonCache {
  std::function<std::optional<std::string>(size_t)> load;
  std::function<void(size_t, std::string_view)> store;
};

/// It depends on the whole frame's camera, and never on a crop.
std::vector<BentLight> trace_caustics(const World& world, const PhotonCache* cache = nullptr,
                                      Progress progress = {});

/// The most memory that a picture's or a detector's photons take.
double photon_bytes(const SceneSnapshot& scene, bool has_caustics);

/// Traces a few of the lattice's photons, to tell how many it may have.
class Pilot {
 public:
  Pilot(const World& world, const Lattice& lattice, const Recording& recording);
  Pilot(const Pilot&) = delete;

  const PhotonPaths& paths() const { return paths_; }
  /// With `render.photons`, which its colours share; or with fewer, if they would land too often to be held.
  Lattice whole() const { return lattice_.with_photons(photons_); }
  /// How many waypoints that leaves.
  double waypoints() const { return waypoints_; }

 private:
  Lattice lattice_;
  PhotonPaths paths_;
  double photons_, waypoints_;
};

}  // namespace fieldbake

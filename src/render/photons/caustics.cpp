#include "render/photons/caustics.h"

#include <numeric>

#include "core/spectrum.h"
#include "render/world.h"

namespace fieldbake {
namespace {

/// For each of `render.photons`, the most landings of one lattice and of all.
constexpr double kLandingsALattice = 3.5, kLandingsInAll = 10;

/// The shares of the photons that a pilot has, and a lattice of trails.
constexpr double kPilotShare = 1.0 / 64, kTrailShare = 1.0 / 512;

Buffer<Footprint> footprints_from(std::string_view bytes) {
  Buffer<Footprint> footprints(bytes.size() / sizeof(Footprint));
  bytes.copy(reinterpret_cast<char*>(footprints.data()), bytes_of(footprints).size());
  return footprints;
}

Buffer<Footprint> sharp_footprints(const World& world, const Lattice& lattice, Progress progress) {
  // A few samples would miss a focus that is much smaller than their pixel.
  const double pixels = world.settings.samples >= 8 ? 1.0 / 3 : 0.75;
  const CameraRecord& camera = world.camera.record();
  Buffer<Footprint> footprints = footprints_of(
      PhotonPaths(world, lattice, {}, progress.part(0.5)), camera.position, [&](double distance) {
        return std::max(pixels * camera.pixel_width().at(distance), 1e-5 * lattice.step());
      });
  progress.advance(0.5);
  return footprints;
}

void trace_tubes(const World& world, const Lattice& lattice, BentLight& light) {
  const Lattice few =
      lattice.with_photons(world.settings.photons * kTrailShare / (light.has_bands ? 2 : 1), true);
  light.tubes = tubes_of(PhotonPaths(world, few, {Recording::kTrails}), world.camera.record().position);
  light.stray = float(few.trail_stray());
}

}  // namespace

Pilot::Pilot(const World& world, const Lattice& lattice, const Recording& recording)
    : lattice_(lattice.with_photons(world.settings.photons * kPilotShare, true)),
      paths_(world, lattice_, recording) {
  const double landings = double(paths_.size()) / lattice_.size();
  photons_ = world.settings.photons * std::min(paths_.has_bands() ? 1.0 / Bands::kCount : 1,
                                               kLandingsALattice / std::max(landings, 1.0));
  waypoints_ = photons_ * landings;
}

double photon_bytes(const SceneSnapshot& scene, bool has_caustics) {
  constexpr double kKept = sizeof(Footprint) + double(sizeof(PhotonBounds)) / (kBranching - 1);
  constexpr double kWorking = sizeof(Waypoint) + 2 * sizeof(Footprint) + 2 * sizeof(PhotonBounds);
  double lattices = 0;
  for (const auto& [name, light] : scene.lights) {
    const bool is_beam = std::holds_alternative<BeamLight>(light.type);
    lattices += is_beam ? 1 : has_caustics ? double(scene.objects.size() + scene.fields.size()) : 0;
  }
  return scene.render.photons * (kKept * std::min(kLandingsInAll, kLandingsALattice * lattices) +
                                 kWorking * kLandingsALattice * std::min(lattices, 1.0));
}

std::vector<BentLight> trace_caustics(const World& world, const PhotonCache* cache, Progress progress) {
  const std::vector<Lattice> lattices = lattices_of(world);
  std::vector<BentLight> lights(lattices.size());
  std::vector<Lattice> wholes(lattices.size());
  std::vector<double> landings(lattices.size());
  parallel_for(lattices.size(), 1, progress.part(0.1), [&](size_t i, size_t) {
    const Pilot pilot(world, lattices[i], {});
    const double least = 3 * pilot.paths().lattice().step();
    lights[i].blurred = PhotonTree<Footprint>(
        footprints_of(pilot.paths(), world.camera.record().position, [&](double) { return least; }));
    lights[i].has_bands = pilot.paths().has_bands();
    if (!world.medium.empty()) trace_tubes(world, lattices[i], lights[i]);
    wholes[i] = pilot.whole();
    landings[i] = pilot.waypoints();
  });

  const double share = kLandingsInAll * world.settings.photons /
                       std::max(std::accumulate(landings.begin(), landings.end(), 0.0), 1.0);
  for (size_t i = 0; i < lattices.size(); ++i) {
    const Lattice lattice = share < 1 ? wholes[i].with_photons(wholes[i].size() * share) : wholes[i];
    const Progress own = progress.part(0.9 / double(lattices.size()));
    const std::optional<std::string> stored = cache ? cache->load(i) : std::nullopt;
    Buffer<Footprint> footprints = stored ? footprints_from(*stored) : sharp_footprints(world, lattice, own);
    if (stored) own.advance(1);
    if (cache && !stored) cache->store(i, bytes_of(footprints));
    const auto shared =
        std::stable_partition(footprints.begin(), footprints.end(), [&](const Footprint& one) {
          return !one.can_be_shared(world.camera.record().pixel_width().at(length(widen(one.centre))));
        });
    lights[i].unshared = PhotonTree<Footprint>({footprints.begin(), shared});
    lights[i].shared = PhotonTree<Footprint>({shared, footprints.end()});
  }
  return lights;
}

}  // namespace fieldbake

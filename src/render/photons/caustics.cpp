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

std::string serialised(const PhotonTree<Footprint>& tree) {
  return std::string(bytes_of(tree.nodes)).append(bytes_of(tree.leaves));
}

PhotonTree<Footprint> deserialised(std::string_view bytes) {
  PhotonTree<Footprint> tree;
  if (bytes.empty()) return tree;
  tree.leaves.resize((bytes.size() + sizeof(PhotonNode)) /
                     (sizeof(PhotonLeaf<Footprint>) + 2 * sizeof(PhotonNode)));
  tree.nodes.resize(2 * tree.leaves.size() - 1);
  bytes.copy(reinterpret_cast<char*>(tree.nodes.data()), bytes_of(tree.nodes).size());
  bytes.copy(reinterpret_cast<char*>(tree.leaves.data()), bytes_of(tree.leaves).size(),
             bytes_of(tree.nodes).size());
  return tree;
}

PhotonTree<Footprint> sharp_footprints(const World& world, const Lattice& lattice, Progress progress) {
  // A few samples would miss a focus that is much smaller than their pixel.
  const double pixels = world.settings.samples >= 8 ? 1.0 / 3 : 0.75;
  const CameraRecord& camera = world.camera.record();
  PhotonTree<Footprint> tree = footprints_of(
      PhotonPaths(world, lattice, {}, progress.part(0.5)), camera.position, [&](double distance) {
        return std::max(pixels * camera.pixel_width().at(distance), 1e-5 * lattice.step());
      });
  progress.advance(0.5);
  return tree;
}

PhotonTree<Tube> trace_tubes(const World& world, const Lattice& lattice, bool has_bands) {
  const Lattice few = lattice.with_photons(world.settings.photons * kTrailShare / (has_bands ? 2 : 1), true);
  return tubes_of(PhotonPaths(world, few, {Recording::kTrails}), world.camera.record().position);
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
  constexpr double kKept = sizeof(Footprint) + 2.0 * sizeof(PhotonNode) / kLeafSize;
  constexpr double kWorking = sizeof(Waypoint) + sizeof(Footprint) + 2 * sizeof(PhotonBounds);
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
    lights[i].blurred =
        footprints_of(pilot.paths(), world.camera.record().position, [&](double) { return least; });
    lights[i].has_bands = pilot.paths().has_bands();
    if (!world.medium.empty()) lights[i].tubes = trace_tubes(world, lattices[i], lights[i].has_bands);
    wholes[i] = pilot.whole();
    landings[i] = pilot.waypoints();
  });

  const double share = kLandingsInAll * world.settings.photons /
                       std::max(std::accumulate(landings.begin(), landings.end(), 0.0), 1.0);
  for (size_t i = 0; i < lattices.size(); ++i) {
    const Lattice lattice = share < 1 ? wholes[i].with_photons(wholes[i].size() * share) : wholes[i];
    const Progress own = progress.part(0.9 / double(lattices.size()));
    if (const std::optional<std::string> bytes = cache ? cache->load(i) : std::nullopt) {
      lights[i].sharp = deserialised(*bytes);
      own.advance(1);
      continue;
    }
    lights[i].sharp = sharp_footprints(world, lattice, own);
    if (cache) cache->store(i, serialised(lights[i].sharp));
  }
  return lights;
}

}  // namespace fieldbake

#include "render/photons/detector.h"

#include "render/photons/splatting.h"

namespace fieldbake {
namespace {

/// The detector stands in it as an endless plane that casts no shadow. That is its last object, so that any
/// other in the same plane is met in its place.
SceneSnapshot scene_with(const DetectorPlane& plane, const SceneSnapshot& scene) {
  SceneSnapshot seen = scene.as_light_meets_it();
  const double size = largest(plane.bounds.size());
  Vec3 normal;
  normal[plane.axis] = 1;
  seen.camera = {.position = plane.bounds.centre() + normal * size, .look_at = plane.bounds.centre()};
  seen.render.caustics = true;
  seen.objects.push_back({{},
                          {.shape = PlaneShape{},
                           .placement = {plane.bounds.centre(), {plane.axis == 2 ? 90.0 : 0.0, 0, 0}},
                           .shadow = false}});
  return seen;
}

/// Sums of flux, times the powers 0, 1 and 2 of its place from the grid's middle.
struct Moments {
  double flux = 0, squares = 0;
  Vec3 sum;

  void add(Vec3 place, double power) {
    flux += power;
    sum += place * power;
    squares += dot(place, place) * power;
  }
};

}  // namespace

Detected detect(const SceneSnapshot& scene, const Assets& assets, const Detector& detector,
                Progress progress) {
  const GridLayout& layout = detector.layout;
  const int axis = layout.plane == Plane::kXz ? 1 : 2, second = 3 - axis;
  DetectorPlane plane{{layout.world_from_grid(layout.bounds.min), layout.world_from_grid(layout.bounds.max)},
                      axis};
  plane.bounds.min[axis] = plane.bounds.max[axis] = detector.at;
  SceneSnapshot seen = scene_with(plane, scene);
  for (auto& [name, field] : seen.fields) {
    if (layout.tiles) field.type = field.type->repeated_with(plane.bounds, field.placement, assets);
  }
  const World world(seen, assets);

  Detected detected;
  std::optional<Splatter> splatter;
  if (detector.wants_grid) {
    detected.irradiance = Grid(layout);
    measure_straight_light(world, plane, detected.irradiance, progress.part(0.2));
    splatter.emplace(layout);
  }

  Moments moments;
  const Vec3 size = layout.bounds.size(), cell = layout.cell_size();
  const std::vector<Lattice> lattices =
      lattices_of(world, layout.tiles ? std::optional(plane) : std::nullopt);
  for (const Lattice& whole : lattices) {
    const Recording recording{Recording::kCrossings, plane};
    const Lattice lattice = Pilot(world, whole, recording).whole();
    const Progress own = progress.part((splatter ? 0.4 : 0.5) / double(lattices.size()));
    const PhotonPaths paths(world, lattice, recording, own);
    for (size_t block = 0; block < paths.blocks(); ++block) {
      for (const Waypoint& crossing : paths.block(block)) {
        const Vec3 offset = widen(crossing.position) + (lattice.centre - plane.bounds.centre());
        Vec3 place{offset.x, offset[second], 0};
        for (int i = 0; i < 2 && layout.tiles; ++i) place[i] -= size[i] * std::round(place[i] / size[i]);
        if (largest(abs(place) - size / 2) <= 0)
          moments.add(place, dot(widen(crossing.power), Vec3::all(1.0 / 3)));
        if (!splatter) continue;

        // Along the ray onto the plane, and then in cells.
        const Vec3 direction = widen(crossing.direction);
        const auto coordinate = [&](int world_axis, double width) {
          Vec3 measure;
          measure[world_axis] = 1;
          measure[axis] = -direction[world_axis] /
                          std::copysign(std::max(std::abs(direction[axis]), 1e-6), direction[axis]);
          return measure / width;
        };
        splatter->add((place + size / 2) / cell,
                      Ellipse::of(paths.spread_at(crossing, direction), coordinate(0, cell.x),
                                  coordinate(second, cell.y), Splatter::kLeastSize),
                      widen(crossing.power) / (cell.x * cell.y));
      }
      own.advance(1 / double(paths.blocks()));
    }
  }
  if (splatter) splatter->add_to(detected.irradiance);

  const Vec3 mean = moments.flux > 0 ? moments.sum / moments.flux : Vec3{};
  detected.flux = moments.flux;
  detected.centroid = {layout.bounds.centre().x + mean.x, layout.bounds.centre().y + mean.y};
  if (moments.flux > 0)
    detected.rms_radius = std::sqrt(std::max(moments.squares / moments.flux - dot(mean, mean), 0.0));
  return detected;
}

}  // namespace fieldbake

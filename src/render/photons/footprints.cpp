#include "render/photons/footprints.h"

namespace fieldbake {
namespace {

/// Where a wide light's caustic is faint, four of its points stand for all. That spares most of the lookups,
/// and shows only in the shape of shadows that are as faint. This is the factor on a photon's power.
double thinned(const Lattice& lattice, const Waypoint& landing, const Spread& spread) {
  constexpr double kFaint = 0.03, kBright = 0.12;  // of the light's own irradiance
  if (lattice.sides < 4 || lattice.grading > 0) return 1;
  const int point = int(landing.cell) / (lattice.columns * lattice.rows), inset = lattice.sides / 8;
  const auto is_kept = [&](int i) { return i == inset || i == lattice.sides - 1 - inset; };
  const double alone =
      is_kept(point % lattice.sides) && is_kept(point / lattice.sides) ? square(lattice.sides) / 4 : 0;
  const double brightness =
      landing.share * square(lattice.step()) / (length(cross(spread[0], spread[1])) + 1e-60);
  return mix(alone, 1.0, std::clamp((brightness - kFaint) / (kBright - kFaint), 0.0, 1.0));
}

struct Bounded {
  Footprint footprint;
  PhotonBounds bounds;
};

Bounded footprint_of(const Waypoint& landing, const Spread& spread, Vec3 centre, double factor,
                     double least) {
  constexpr double kLeastCosine = 0.05;
  const Vec3 direction = widen(landing.direction);
  const Vec3 first = normalize(cross(direction, std::abs(direction.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})),
             second = cross(direction, first);
  const auto [cos, sin, major, minor] = Ellipse::of(spread, first, second, least);
  const Vec3 along = first * cos + second * sin, across = second * cos - first * sin;

  // At a graze, the beam is cut off more steeply than its surface lies.
  Vec3 normal = widen(landing.normal) * (dot(widen(landing.normal), direction) < 0 ? -1 : 1);
  normal = normalize(normal + direction * std::max(kLeastCosine - dot(normal, direction), 0.0));
  const double cosine = dot(normal, direction);
  const double depth =
      std::max(std::min(0.75 * major, 0.5 * landing.run * cosine), 1e-6 * (length(centre) + major));
  const Vec3 a = (along - direction * (dot(along, normal) / cosine)) * major;
  const Vec3 b = (across - direction * (dot(across, normal) / cosine)) * minor;
  const Vec3 squares = a * a + b * b;
  const Vec3 half = Vec3{std::sqrt(squares.x), std::sqrt(squares.y), std::sqrt(squares.z)} +
                    abs(direction) * (depth / cosine);
  return {{narrow(centre), narrow(along / major), narrow(across / minor), narrow(normal / depth),
           narrow(-direction), narrow_light(widen(landing.power) * (factor * 4 / (kPi * major * minor))),
           float(std::min(16 * major, 0.5 * landing.run))},
          {{{narrow(centre - half)}, {narrow(centre + half)}}}};
}

}  // namespace

PhotonBounds Footprint::join(const PhotonBounds& a, const PhotonBounds& b) {
  PhotonBounds both;
  for (int axis = 0; axis < 3; ++axis) {
    both[0].vector[axis] = std::min(a[0].vector[axis], b[0].vector[axis]);
    both[1].vector[axis] = std::max(a[1].vector[axis], b[1].vector[axis]);
  }
  return both;
}

PhotonTree<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                    FunctionRef<double(double)> least_size) {
  const Lattice& lattice = landings.lattice();
  return gather_tree<Footprint>(
      landings, [&](std::span<const Waypoint> block, Footprint* footprints, PhotonBounds* bounds) {
        size_t count = 0;
        for (const Waypoint& landing : block) {
          const Spread spread = landings.spread_at(landing, widen(landing.direction));
          const double factor = thinned(lattice, landing, spread);
          if (factor == 0) continue;
          const Vec3 centre = widen(landing.position) + (lattice.centre - eye);
          const Bounded made = footprint_of(landing, spread, centre, factor, least_size(length(centre)));
          footprints[count] = made.footprint;
          bounds[count++] = made.bounds;
        }
        return count;
      });
}

}  // namespace fieldbake

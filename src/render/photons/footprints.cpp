#include "render/photons/footprints.h"

namespace fieldbake {
namespace {

/// The irradiance that the photon and its neighbours bring, over the light's own.
double brightness_of(const Lattice& lattice, const Waypoint& landing, const Spread& spread) {
  return landing.share * square(lattice.step()) / (length(cross(spread[0], spread[1])) + 1e-60);
}

/// Where a wide light's caustic is faint, four of its points stand for all. That spares most of the lookups,
/// and shows only in the shape of shadows that are as faint. This is the factor on a photon's power.
double thinned(const Lattice& lattice, const Waypoint& landing, double brightness) {
  constexpr double kFaint = 0.03, kBright = 0.12;
  if (lattice.sides < 4 || lattice.grading > 0) return 1;
  const int point = int(landing.cell) / (lattice.columns * lattice.rows), inset = lattice.sides / 8;
  const auto is_kept = [&](int i) { return i == inset || i == lattice.sides - 1 - inset; };
  const double alone =
      is_kept(point % lattice.sides) && is_kept(point / lattice.sides) ? square(lattice.sides) / 4 : 0;
  return mix(alone, 1.0, std::clamp((brightness - kFaint) / (kBright - kFaint), 0.0, 1.0));
}

/// Where footprints are many steps wide, every second, fourth or eighth along the lattice stands for all.
/// Strides are blended, so that nothing jumps as the light moves. This too is a factor on the power.
double decimated(const Footprint& footprint, Vec3 step, uint32_t place, int count) {
  constexpr double kLeastSteps = 3, kLongestStride = 8, kFewestLeft = 24;
  const double size = std::sqrt(square(dot(step, widen(footprint.inverse_major))) +
                                square(dot(step, widen(footprint.inverse_minor))));
  const double stride =
      std::max(std::min({1 / (kLeastSteps * size + 1e-9), kLongestStride, count / kFewestLeft}), 1.0);
  const uint32_t fine = std::bit_floor(uint32_t(stride));
  const auto weight = [&](uint32_t every) { return place % every == 0 ? double(every) : 0; };
  return mix(weight(fine), weight(2 * fine), stride / fine - 1);
}

struct Bounded {
  Footprint footprint;
  PhotonBounds bounds;
};

Bounded footprint_of(const Waypoint& landing, const Spread& spread, Vec3 centre, double least) {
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
           narrow(-direction), narrow_light(widen(landing.power) * (4 / (kPi * major * minor))),
           float(std::min(16 * major, 0.5 * landing.run))},
          {{{narrow(centre - half)}, {narrow(centre + half), float(2 * length(half))}}}};
}

}  // namespace

PhotonBounds Footprint::join(const PhotonBounds& a, const PhotonBounds& b) {
  PhotonBounds both;
  for (int axis = 0; axis < 3; ++axis) {
    both[0].vector[axis] = std::min(a[0].vector[axis], b[0].vector[axis]);
    both[1].vector[axis] = std::max(a[1].vector[axis], b[1].vector[axis]);
  }
  both[0].number = std::max(a[0].number, b[0].number);
  both[1].number = std::min(a[1].number, b[1].number);
  return both;
}

PhotonTree<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                    FunctionRef<double(double)> least_size) {
  const Lattice& lattice = landings.lattice();
  return gather_tree<Footprint>(landings, [&](std::span<const Waypoint> block, Footprint* footprints,
                                              PhotonBounds* bounds) {
    size_t count = 0;
    for (const Waypoint& landing : block) {
      const Spread spread = landings.spread_at(landing, widen(landing.direction));
      const double brightness = brightness_of(lattice, landing, spread);
      double factor = thinned(lattice, landing, brightness);
      if (factor == 0) continue;
      const Vec3 centre = widen(landing.position) + (lattice.centre - eye);
      auto [footprint, box] = footprint_of(landing, spread, centre, least_size(length(centre)));
      factor *= decimated(footprint, spread[0], landing.cell % lattice.columns, lattice.columns) *
                decimated(footprint, spread[1], landing.cell / lattice.columns % lattice.rows, lattice.rows);
      if (factor == 0) continue;
      footprint.power = narrow_light(widen(footprint.power) * factor);
      box[0].number = float(std::min(brightness / square(lattice.sides), 1.0));
      footprints[count] = footprint;
      bounds[count++] = box;
    }
    return count;
  });
}

}  // namespace fieldbake

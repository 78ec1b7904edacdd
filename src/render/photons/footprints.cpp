#include "render/photons/footprints.h"

namespace fieldbake {
namespace {

/// Where a wide light's caustic is faint, two of its points stand for all. That spares most of the lookups,
/// and shows only in the shape of shadows that are as faint. This is the factor on a photon's power.
double thinned(const Lattice& lattice, const Waypoint& landing, double brightness) {
  constexpr double kFaint = 0.03, kBright = 0.12;
  if (lattice.sides < 4 || lattice.grading > 0) return 1;
  const int points = lattice.sides * lattice.sides,
            point = int(landing.cell) / (lattice.columns * lattice.rows);
  const int kept = lattice.sides / 4 * (lattice.sides + 1);
  const double alone = point == kept || point == points - 1 - kept ? points / 2.0 : 0;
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
  double major, minor;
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
          {{{narrow(centre - half)}, {narrow(centre + half)}}},
          major,
          minor};
}

/// None if others stand for it.
std::optional<Bounded> weighed_footprint(const PhotonPaths& landings, const Waypoint& landing, Vec3 centre,
                                         double least) {
  constexpr double kUnseen = 0.01;
  const Lattice& lattice = landings.lattice();
  const Spread spread = landings.spread_at(landing, widen(landing.direction));
  const double brightness = landings.brightness_at(landing, spread);
  double factor = thinned(lattice, landing, brightness);
  if (factor == 0) return std::nullopt;
  Bounded made = footprint_of(landing, spread, centre, least);
  factor *= decimated(made.footprint, spread[0], landing.cell % lattice.columns, lattice.columns) *
            decimated(made.footprint, spread[1], landing.cell / lattice.columns % lattice.rows, lattice.rows);
  if (factor == 0) return std::nullopt;
  made.footprint.power = narrow_light(widen(made.footprint.power) * factor);

  // Each footprint is then read at one place in the pixel, and errs by its slope. The more overlap, the less
  // that tells.
  const double overlap = kPi * made.major * made.minor * square(lattice.sides) /
                         (factor * length(cross(spread[0], spread[1])) + 1e-60);
  const double noise = brightness < kUnseen ? 0 : std::min(3 * least / made.minor, 2.0) / std::sqrt(overlap);
  made.bounds[0].number = float(noise);
  made.bounds[1].number = float(std::clamp(brightness, 1e-9, 1.0));
  return made;
}

}  // namespace

PhotonBounds Footprint::join(const PhotonBounds& a, const PhotonBounds& b) {
  PhotonBounds both;
  for (int axis = 0; axis < 3; ++axis) {
    both[0].vector[axis] = std::min(a[0].vector[axis], b[0].vector[axis]);
    both[1].vector[axis] = std::max(a[1].vector[axis], b[1].vector[axis]);
  }
  for (int i = 0; i < 2; ++i) both[i].number = std::max(a[i].number, b[i].number);
  return both;
}

PhotonTree<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                    FunctionRef<double(double)> least_size) {
  return gather_tree<Footprint>(
      landings, [&](std::span<const Waypoint> block, Footprint* footprints, PhotonBounds* bounds) {
        size_t count = 0;
        for (const Waypoint& landing : block) {
          const Vec3 centre = widen(landing.position) + (landings.lattice().centre - eye);
          if (const auto made = weighed_footprint(landings, landing, centre, least_size(length(centre)))) {
            footprints[count] = made->footprint;
            bounds[count++] = made->bounds;
          }
        }
        return count;
      });
}

}  // namespace fieldbake

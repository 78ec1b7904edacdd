#include "render/photons/footprints.h"

#include "render/photons/footprint_merging.h"

namespace fieldbake {

std::array<Vec3, 2> Patch::axes() const {
  const Vec3 first = normalize(cross(direction, std::abs(direction.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  return {first, cross(direction, first)};
}

Footprint Footprint::of(const Patch& patch, const Ellipse& section) {
  constexpr double kLeastCosine = 0.05;
  const Vec3 direction = patch.direction;
  const auto [first, second] = patch.axes();
  const auto [cos, sin, major, minor] = section;

  // At a graze, the beam is cut off more steeply than its surface lies.
  Vec3 normal = patch.normal * (dot(patch.normal, direction) < 0 ? -1 : 1);
  normal = normalize(normal + direction * std::max(kLeastCosine - dot(normal, direction), 0.0));
  const double depth = std::max(std::min(0.75 * major, 0.5 * patch.run * dot(normal, direction)),
                                1e-6 * (length(patch.centre) + major));
  return {narrow(patch.centre),
          narrow((first * cos + second * sin) / major),
          narrow((second * cos - first * sin) / minor),
          narrow(normal / depth),
          narrow(-direction),
          narrow_light(patch.flux * (4 / (kPi * major * minor))),
          float(std::min(16 * major, 0.5 * patch.run)),
          float(std::clamp(patch.brightness, 1e-9, 1e9)),
          float(patch.source)};
}

bool Footprint::can_be_shared(double pixel) const {
  constexpr double kFewestPixels = 4, kMostNoise = 0.005;
  const double pixels = 1 / (pixel * length(widen(inverse_minor)));
  return brightness < kBright && pixels >= kFewestPixels && brightness < kMostNoise * pixels;
}

Vec3 Footprint::flux() const {
  return widen(power) * (kPi / (4 * length(widen(inverse_major)) * length(widen(inverse_minor))));
}

std::array<Vec3, 2> Footprint::on_surface() const {
  const Vec3 normal = widen(inverse_depth), way = widen(toward) / dot(widen(toward), normal);
  const auto lowered = [&](Vec3 axis) { return axis - way * dot(axis, normal); };
  return {lowered(half_axis(inverse_major)), lowered(half_axis(inverse_minor))};
}

PhotonBounds Footprint::bounds() const {
  const auto [a, b] = on_surface();
  const Vec3 squares = a * a + b * b;
  const Vec3 half = Vec3{std::sqrt(squares.x), std::sqrt(squares.y), std::sqrt(squares.z)} +
                    abs(widen(toward) / dot(widen(toward), widen(inverse_depth)));
  return {{{narrow(widen(centre) - half)}, {narrow(widen(centre) + half), brightness}}};
}

PhotonBounds Footprint::join(const PhotonBounds& a, const PhotonBounds& b) {
  PhotonBounds both{};
  for (int axis = 0; axis < 3; ++axis) {
    both[0].vector[axis] = std::min(a[0].vector[axis], b[0].vector[axis]);
    both[1].vector[axis] = std::max(a[1].vector[axis], b[1].vector[axis]);
  }
  both[1].number = std::max(a[1].number, b[1].number);
  return both;
}

Buffer<Footprint> footprints_of(const PhotonPaths& landings, Vec3 eye,
                                FunctionRef<double(double)> least_size) {
  const Lattice& lattice = landings.lattice();
  const auto make = [&](std::span<const Waypoint> block, OwnFootprint* footprints) {
    // Light that has spread this thin is not seen, and its vast footprints would be half of all lookups.
    constexpr double kUnseen = 5e-5;
    size_t count = 0;
    for (const Waypoint& landing : block) {
      const Spread spread = landings.spread_at(landing, widen(landing.direction));
      const Patch patch{widen(landing.position) + (lattice.centre - eye),
                        widen(landing.direction),
                        widen(landing.normal),
                        widen(landing.power),
                        landing.run,
                        landings.brightness_at(landing, area_of(spread)),
                        landing.source};
      if (patch.brightness < kUnseen) continue;
      const auto [first, second] = patch.axes();
      const Ellipse section = Ellipse::of(spread, first, second, least_size(length(patch.centre)));
      const double as_even = kPi / 4 * section.major * section.minor * square(lattice.sides);
      footprints[count++] = {Footprint::of(patch, section), float(landing.band),
                             float(length(spread[2]) / section.major),
                             float(landings.brightness_at(landing, as_even))};
    }
    return count;
  };
  return merge_footprints(gather_records<OwnFootprint>(landings, make), lattice.sides > 1);
}

}  // namespace fieldbake

#include "render/photons/tubes.h"

namespace fieldbake {
namespace {

/// The reflections off glass are faint, but fill all of the fog. So fewer and wider tubes carry them. This is
/// how many steps of the lattice a trail stands for, either way; 0 if another stands for it.
uint32_t stride_of(const Lattice& lattice, const Waypoint& point) {
  constexpr float kFaint = 0.2F;
  constexpr uint32_t kStride = 3;
  if (point.share > kFaint || lattice.source == Lattice::kBeam) return 1;
  return point.cell % lattice.columns % kStride == 1 && point.cell / lattice.columns % kStride == 1 ? kStride
                                                                                                    : 0;
}

}  // namespace

PhotonBounds Tube::join(const PhotonBounds& a, const PhotonBounds& b) {
  PhotonBounds both;
  for (int end = 0; end < 2; ++end) {
    const Vec3 from = widen(a[end].vector), way = widen(b[end].vector) - from;
    const double apart = fieldbake::length(way);
    const double radius =
        std::max({(apart + a[end].number + b[end].number) / 2, double(a[end].number), double(b[end].number)});
    const Vec3 centre = from + way * (apart > 0 ? std::min((radius - a[end].number) / apart, 1.0) : 0);
    both[end] = {narrow(centre), float(radius * (1 + 1e-4) + 4e-7 * fieldbake::length(centre))};
  }
  return both;
}

PhotonTree<Tube> tubes_of(const PhotonPaths& trails, Vec3 eye) {
  const Vec3 origin = trails.lattice().centre - eye;
  return PhotonTree<Tube>(gather_records<Tube>(trails, [&](std::span<const Waypoint> block, Tube* tubes) {
    constexpr double kLeastCosine = 0.2, kUnseen = 0.01;
    size_t count = 0;
    for (size_t i = 0; i + 1 < block.size(); ++i) {
      const Waypoint &from = block[i], &to = block[i + 1];
      const Vec3 axis = widen(from.direction);
      const double length = dot(widen(to.position) - widen(from.position), axis);
      if (from.flight() != to.flight() || !(length > 1e-3 * trails.lattice().step())) continue;
      const uint32_t stride = stride_of(trails.lattice(), from);
      if (stride == 0) continue;

      const double cosine = dot(widen(to.normal), axis);
      const bool is_cut = std::abs(cosine) > kLeastCosine;
      Tube& tube = tubes[count];
      tube = {{},
              from.direction,
              float(length),
              narrow(widen(from.power) * square(double(stride))),
              from.fading,
              narrow(is_cut ? widen(to.normal) / cosine : axis)};
      double brightness = 0;
      for (int end = 0; end < 2; ++end) {
        const Spread spread = trails.spread_at(block[i + end], axis);
        brightness = std::max(brightness, trails.brightness_at(block[i + end], area_of(spread)));
        double radius2 = 0;
        for (size_t part = 0; part < tube.widths.size(); ++part) {
          const Vec3 half = spread[part] * (kFootprintSteps * (part < 2 ? stride : 1));
          tube.widths[part][end] = narrow(half);
          radius2 += dot(half, half);
        }
        tube.capsule[end] = {narrow(origin + widen(from.position) + axis * (length * end)),
                             float(std::sqrt(radius2) / (is_cut && end == 1 ? std::abs(cosine) : 1))};
      }
      if (brightness > kUnseen) ++count;
    }
    return count;
  }));
}

}  // namespace fieldbake

#include "render/photons/photon_paths.h"

#include <numeric>

#include "render/photons/photon_tracer.h"

namespace fieldbake {
namespace {

/// The mean of the ways to either side, or the shorter one where the other has leapt across some edge.
std::optional<Vec3> step_between(std::optional<Vec3> back, std::optional<Vec3> on) {
  constexpr double kLeap = 3;
  if (!back || !on) return back ? std::optional(-*back) : on;
  const double before = dot(*back, *back), after = dot(*on, *on);
  return before > kLeap * kLeap * after ? *on : after > kLeap * kLeap * before ? -*back : (*on - *back) / 2;
}

}  // namespace

PhotonPaths::PhotonPaths(const World& world, const Lattice& lattice, const Recording& recording,
                         Progress progress)
    : lattice_(lattice), blocks_((lattice.size() + kBlockCells - 1) / kBlockCells) {
  parallel_for(lattice.size(), kBlockCells, progress, [&](size_t begin, size_t end) {
    auto& [waypoints, starts] = blocks_[begin / kBlockCells];
    const std::vector<Waypoint> found = trace_photons(world, lattice, recording, int(begin), int(end));
    starts.resize(end - begin + 2);
    for (const Waypoint& point : found) ++starts[point.cell - begin + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    waypoints.resize(found.size());
    for (const Waypoint& point : found) waypoints[starts[point.cell - begin + 1]++] = point;
    for (size_t cell = 0; cell < end - begin; ++cell) {
      std::sort(waypoints.begin() + starts[cell], waypoints.begin() + starts[cell + 1],
                [](const Waypoint& a, const Waypoint& b) {
                  return std::tie(a.history, a.band, a.run, a.position, a.power) <
                         std::tie(b.history, b.band, b.run, b.position, b.power);
                });
    }
  });
}

size_t PhotonPaths::size() const {
  size_t count = 0;
  for (const Block& block : blocks_) count += block.waypoints.size();
  return count;
}

bool PhotonPaths::has_bands() const {
  return std::ranges::any_of(
      blocks_, [](const Block& block) { return std::ranges::any_of(block.waypoints, &Waypoint::band); });
}

std::optional<Vec3> PhotonPaths::way_to(const Waypoint& point, Vec3 axis, uint32_t cell, int32_t band) const {
  const auto& [waypoints, starts] = blocks_[cell / kBlockCells];
  const auto first = waypoints.begin() + starts[cell % kBlockCells],
             last = waypoints.begin() + starts[cell % kBlockCells + 1];
  auto other = std::partition_point(first, last, [&](const Waypoint& w) {
    return std::tie(w.history, w.band, w.run) <= std::tie(point.history, band, point.run);
  });
  const auto is_its = [&](const Waypoint& w) { return w.history == point.history && w.band == band; };
  if (other != first && is_its(other[-1])) --other;
  if (other == last || !is_its(*other)) return std::nullopt;

  const Vec3 offset = widen(other->position) - widen(point.position), heading = widen(other->direction);
  const double agreement = dot(heading, axis);
  if (agreement < 0.5) return std::nullopt;
  return offset - heading * (dot(offset, axis) / agreement);
}

Spread PhotonPaths::spread_at(const Waypoint& point, Vec3 axis) const {
  uint32_t stride = 1;
  const auto along_next = [&](uint32_t count) {
    const uint32_t step = std::exchange(stride, stride * count), place = point.cell / step % count;
    return step_between(
        place > 0 ? way_to(point, axis, point.cell - step, point.band) : std::nullopt,
        place + 1 < count ? way_to(point, axis, point.cell + step, point.band) : std::nullopt);
  };
  const std::optional<Vec3> right = along_next(lattice_.columns), up = along_next(lattice_.rows);
  Spread spread;
  // A photon with no neighbours is a stray, which had better be faint than a spark.
  spread[0] = right ? *right
              : up  ? cross(axis, *up)
                    : normalize(cross(axis, {0.6, 0.64, 0.48})) * (4 * lattice_.step());
  spread[1] = up ? *up : cross(axis, spread[0]);
  if (point.band > 0) {
    spread[2] = step_between(point.band > 1 ? way_to(point, axis, point.cell, point.band - 1) : std::nullopt,
                             way_to(point, axis, point.cell, point.band + 1))
                    .value_or(Vec3{});
  }
  // The light's images need only touch, and wider footprints cost more to look up.
  constexpr double kBetweenImages = 0.7;
  for (int i = 3; i < 5 && lattice_.sides > 1; ++i)
    spread[i] = along_next(lattice_.sides).value_or(Vec3{}) * kBetweenImages;
  return spread;
}

Ellipse Ellipse::of(const Spread& spread, Vec3 first, Vec3 second, double least) {
  Moments moments;
  for (const Vec3 step : spread) moments.add(dot(step, first), dot(step, second), square(kFootprintSteps));
  return moments.ellipse(least);
}

Ellipse Ellipse::Moments::ellipse(double least) const {
  const double mean = (xx + yy) / 2, difference = (xx - yy) / 2,
               root = std::sqrt(square(difference) + square(xy));
  const Vec3 axis =
      root == 0 ? Vec3{1, 0, 0}
                : normalize(difference > 0 ? Vec3{difference + root, xy, 0} : Vec3{xy, root - difference, 0});
  return {axis.x, axis.y, std::sqrt(std::max(mean + root, least * least)),
          std::sqrt(std::max(mean - root, least * least))};
}

}  // namespace fieldbake

// Follows rays through fields to their first surface.
#pragma once

#include <span>

#include "core/buffer.h"
#include "core/path.h"
#include "field/field_set.h"
#include "geometry/geometry.h"
#include "trace/packet.h"

namespace fieldbake {

/// The values are those of the `status` pass.
enum class RayStatus { kHit, kEscaped, kAbsorbed, kOutOfSteps };
constexpr auto words(RayStatus) { return std::array{"hit", "escaped", "absorbed", "out_of_steps"}; }

struct Flight {
  Ray ray;
  double reach;  ///< a ray that goes this far has escaped
};

struct Arrival {
  RayStatus status = RayStatus::kEscaped;
  /// For an escaped ray, where it left the last field: its origin, if it met none.
  Vec3 position;
  Vec3 direction;
  double length = 0;    ///< along the ray, to `position`
  double straight = 0;  ///< the length for which it kept to its first line
  int steps = 0;
  Hit hit;
  Vec3 approach;  ///< at a hit: a direction in which the surface was truly met, even at a graze
};

struct TraceSettings {
  double tolerance;
  int most_steps;
  double path_flatness = 2e-3;  ///< how far a recorded path may stray, as a share of each step
};

/// For one thread. It allocates nothing for a ray, once the paths have grown to size.
class Tracer {
 public:
  Tracer(const FieldSet& fields, const Geometry& geometry, const TraceSettings& settings);

  /// If there are `paths`, each gets its ray from origin to end; an escaped one goes on to its reach.
  /// No ray's result depends on the others.
  void trace(std::span<const Flight> flights, std::span<Arrival> arrivals, std::span<Path> paths = {});

 private:
  /// Flies straight up to the first field; true if the ray must go on in a lane.
  bool approach(size_t ray);
  void board(int lane, size_t ray);
  /// Tests the lane's last step against the geometry, and records it.
  void inspect(int lane);
  void land(int lane);
  /// The rest of a ray that bends no more.
  void fly_straight(size_t ray, const Ray& line, double length_so_far, double reach);
  void close_path(size_t ray);

  const FieldSet& fields_;
  const Geometry& geometry_;
  TraceSettings settings_;
  Buffer<char> scratch_;
  Packet packet_{};
  std::array<size_t, kMostLanes> rays_{};
  std::array<double, kMostLanes> clear_until_{};
  uint32_t occupied_ = 0;

  std::span<const Flight> flights_;
  std::span<Arrival> arrivals_;
  std::span<Path> paths_;
};

}  // namespace fieldbake

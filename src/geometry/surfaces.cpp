#include "geometry/surfaces.h"

#include "core/bvh.h"
#include "core/random.h"
#include "geometry/mesh.h"

namespace fieldbake {

bool segment_meets_triangle(Vec3 from, Vec3 to, const std::array<Vec3, 3>& corners, double slack) {
  const auto& [a, b, c] = corners;
  // The box blunts the corners of a sliver, which the planes below would leave far too long.
  Span span = SlabRay({from, to - from}).clip(merge(merge(Box{a, a}, b), c).grown(slack), {0, 1});
  if (span.empty()) return false;
  const Vec3 normal = normalize(cross(b - a, c - a));
  if (normal == Vec3{}) return false;

  const auto keep_behind = [&](Vec3 point, Vec3 outward) {
    const double height = dot(from - point, outward) - slack, rise = dot(to - from, outward);
    if (rise > 0) span.last = std::min(span.last, -height / rise);
    if (rise < 0) span.first = std::max(span.first, -height / rise);
    if (rise == 0 && height > 0) span.last = -1;
  };
  keep_behind(a, normal);
  keep_behind(a, -normal);
  for (int i = 0; i < 3; ++i) {
    keep_behind(corners[i], normalize(cross(corners[(i + 1) % 3] - corners[i], normal)));
  }
  return !span.empty();
}

bool is_watertight(const Mesh& mesh) {
  constexpr double kWeldingSteps = 1 << 20;  // across the mesh
  const Box& bounds = mesh.bounds();
  if (!(largest(bounds.size()) > 0)) return false;
  const auto welded = [&](Vec3 corner) {
    const Vec3 steps = (corner - bounds.min) * (kWeldingSteps / largest(bounds.size())) + Vec3::all(0.5);
    return scramble(uint64_t(steps.x) << 42 | uint64_t(steps.y) << 21 | uint64_t(steps.z));
  };
  // The hashes of edges that come in pairs cancel.
  uint64_t unpaired = 0;
  for (uint32_t triangle = 0; triangle < mesh.model().triangles.size(); ++triangle) {
    const std::array<Vec3, 3> corners = mesh.corners(triangle);
    for (int i = 0; i < 3; ++i) {
      const uint64_t start = welded(corners[i]), end = welded(corners[(i + 1) % 3]);
      if (start != end) unpaired ^= scramble(start + end);
    }
  }
  return unpaired == 0;
}

}  // namespace fieldbake

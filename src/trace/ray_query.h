// Single rays, for those who ask about one and not about a picture.
#pragma once

#include "trace/tracer.h"

namespace fieldbake {

struct PolylinePoint {
  Vec3 position;
  double length;  ///< along the ray, from its origin
};

struct TraceResult {
  RayStatus status;
  Vec3 position;  ///< as in EndRows
  Vec3 direction;
  double length;
  int steps;
  double log_index;                 ///< as in EndRows
  std::optional<size_t> object;     ///< that was hit, counted in file order
  std::vector<PolylinePoint> path;  ///< up to `position`, but without it; if the settings ask for polylines
};

/// The rays' directions are of unit length. Hits on plain shapes are as exact as doubles allow.
std::vector<TraceResult> trace_rays(const FieldSet& fields, const Geometry& geometry,
                                    const TraceSettings& settings, std::span<const Ray> rays);

}  // namespace fieldbake

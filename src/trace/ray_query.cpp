#include "trace/ray_query.h"

#include "core/ray_kernel.h"

#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
// clang-format off
#include "core/ray_kernel.inl"
#include "geometry/queries.inl"
// clang-format on

void refine_hits(const Tracer& tracer, int count, Row<float>& further) {
  const EndRows& ends = tracer.ends;
  for (int first = 0; first < count; first += Floats::kCount) {
    const Hits hits{load(ends.run, first), {load(ends.object, first)}};
    Floats distance;
    refine_distance(tracer.scene.geometry, hits, load(ends.position, first), load(ends.approach, first),
                    within(first, count) & hits.found(), distance);
    store(distance, further, first);
  }
}

}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {
namespace {

TraceResult result_of(const Tracer& tracer, int slot, const Ray& ray, double further) {
  const EndRows& ends = tracer.ends;
  TraceResult end{RayStatus(int(ends.status[slot])),
                  ends.position.at(slot) + ends.approach.at(slot) * further,
                  normalize(ends.direction.at(slot)),
                  ends.length[slot],
                  int(ends.steps[slot]),
                  ends.log_index[slot]};
  if (end.steps == 0) end.length = length(end.position - ray.origin);
  if (ends.object[slot] >= 0) end.object = tracer.scene.geometry.objects[ends.object[slot]].owner;
  if (tracer.scene.polyline_stray < 0) return end;
  end.path = {{ray.origin, 0}};
  for (int i = 0; i < tracer.polylines.count[slot]; ++i) {
    const Polylines::Corner& corner = tracer.polylines.corners[i];
    end.path.push_back({ray.origin + corner.offset.at(slot), corner.length[slot]});
  }
  std::erase_if(end.path,
                [&](const PolylinePoint& point) { return point.length >= end.length * (1 - 1e-6); });
  return end;
}

}  // namespace

std::vector<TraceResult> trace_rays(const FieldSet& fields, const Geometry& geometry,
                                    const TraceSettings& settings, std::span<const Ray> rays) {
  std::vector<TraceResult> results;
  Tracer tracer(fields, geometry, settings);
  tracer.rays.from_object.fill(-1);
  for (size_t first = 0; first < rays.size(); first += kWave) {
    const int count = int(std::min<size_t>(rays.size() - first, kWave));
    for (int slot = 0; slot < count; ++slot) {
      tracer.rays.origin.set(slot, rays[first + slot].origin);
      tracer.rays.direction.set(slot, rays[first + slot].direction);
    }
    tracer.trace(count, 0);
    Row<float> further;
    FIELDBAKE_DISPATCH(refine_hits)(tracer, count, further);
    for (int slot = 0; slot < count; ++slot)
      results.push_back(result_of(tracer, slot, rays[first + slot], further[slot]));
  }
  return results;
}

}  // namespace fieldbake
#endif

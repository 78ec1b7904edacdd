#include "geometry/triangle_tree.h"

#include <rtcore.h>

#include "core/bvh.h"
#include "core/error.h"

namespace fieldbake {
namespace {

/// Covers float rounding in Embree's box tests, as a share of the mesh's size or of a distance.
constexpr double kPadding = 1e-5;

RTCDevice device() {
  static RTCDeviceTy* const kDevice = rtcNewDevice("hugepages=0");
  if (!kDevice) throw failure("Embree cannot start on this CPU");
  return kDevice;
}

float padded(double reach) { return float(std::min(reach, 1e18) * (1 + kPadding) + kPadding); }

struct RaySearch {
#if RTC_VERSION_MAJOR >= 4
  RTCRayQueryContext context;  // first, since callbacks are handed its address
#else
  RTCIntersectContext context;
#endif
  TriangleTree::Visit visit;
  double skipped;  ///< of the caller's distance, on the way to the bounds
  double speed;    ///< unit lengths for each of the caller's
};

void meet(const RTCIntersectFunctionNArguments* arguments) {
  const auto& search = *reinterpret_cast<const RaySearch*>(arguments->context);
  const double reach = search.visit(arguments->primID);
  float& far = reinterpret_cast<RTCRayHit*>(arguments->rayhit)->ray.tfar;
  far = reach < 0 ? -1 : std::min(far, padded((reach - search.skipped) * search.speed));
}

}  // namespace

TriangleTree::TriangleTree(size_t triangles, const Box& bounds, FunctionRef<Box(uint32_t)> bounds_of)
    : centre_(bounds.centre()),
      scale_(1 / largest(bounds.size())),
      unit_bounds_(Box{to_unit(bounds.min), to_unit(bounds.max)}.grown(2 * kPadding)),
      scene_(rtcNewScene(device())) {
  auto describe = [&](const RTCBoundsFunctionArguments* arguments) {
    const Box box = bounds_of(arguments->primID);
    const auto [low, high] = Box{to_unit(box.min), to_unit(box.max)}.grown(kPadding);
    *arguments->bounds_o = {float(low.x),  float(low.y),  float(low.z),  0,
                            float(high.x), float(high.y), float(high.z), 0};
  };
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, triangles);
  rtcSetGeometryUserData(geometry, &describe);
  rtcSetGeometryBoundsFunction(
      geometry,
      [](const auto* arguments) {
        (*static_cast<decltype(describe)*>(arguments->geometryUserPtr))(arguments);
      },
      nullptr);
  rtcSetGeometryIntersectFunction(geometry, meet);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene_, geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene_);
  if (rtcGetDeviceError(device()) == RTC_ERROR_NONE) return;
  rtcReleaseScene(scene_);
  throw failure("out of memory while indexing a mesh");
}

TriangleTree::~TriangleTree() { rtcReleaseScene(scene_); }

void TriangleTree::visit_along(const Ray& ray, double reach, Visit visit) const {
  const double speed = length(ray.direction) * scale_;
  const Ray unit{to_unit(ray.origin), ray.direction * (scale_ / speed)};
  const Span inside = SlabRay(unit).clip(unit_bounds_, {0, reach * speed});
  if (inside.empty()) return;

  // Starting at the bounds keeps a far origin from costing the float ray its digits.
  const Vec3 start = unit.at(inside.first), heading = unit.direction;
  RaySearch search{{}, visit, inside.first / speed, speed};
  RTCRayHit query{.ray = {float(start.x), float(start.y), float(start.z), 0, float(heading.x),
                          float(heading.y), float(heading.z), 0, padded(inside.last - inside.first), ~0U}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  rtcInitRayQueryContext(&search.context);
  arguments.context = &search.context;
  rtcIntersect1(scene_, &query, &arguments);
#else
  rtcInitIntersectContext(&search.context);
  rtcIntersect1(scene_, &search.context, &query);
#endif
}

void TriangleTree::visit_near(Vec3 p, Visit visit) const {
  const Vec3 unit = min(max(to_unit(p), Vec3::all(-1e17)), Vec3::all(1e17));
  auto narrow = [&](RTCPointQueryFunctionArguments* arguments) {
    const float radius = padded(visit(arguments->primID) * scale_);
    if (radius >= arguments->query->radius) return false;
    arguments->query->radius = radius;
    return true;
  };
  RTCPointQuery query{float(unit.x), float(unit.y), float(unit.z), 0, padded(kInfinity)};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  rtcPointQuery(
      scene_, &query, &context,
      [](auto* arguments) { return (*static_cast<decltype(narrow)*>(arguments->userPtr))(arguments); },
      &narrow);
}

}  // namespace fieldbake

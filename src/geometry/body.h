// An object's shape in its place, as rays see it.
#pragma once

#include <memory>

#include "geometry/settings.h"
#include "geometry/solid.h"
#include "schema/assets.h"

namespace fieldbake {

struct Hit {
  static constexpr uint32_t kNothing = ~0U;

  double distance = kInfinity;
  uint32_t object = kNothing;  ///< counted from 0, in file order
  uint32_t triangle = 0;

  explicit operator bool() const { return object != kNothing; }
};

struct SurfacePoint {
  Vec3 normal;            ///< of the true surface, pointing outward
  Vec3 shading_normal;    ///< on the same side
  uint32_t material = 0;  ///< among a mesh's own
};

/// Across a texture, with v down.
struct Uv {
  double u = 0, v = 0;
};

class Body : public Solid {
 public:
  /// If the ray meets the surface past its origin and nearer than `hit.distance`, updates that and
  /// `hit.triangle`. With `any`, it need not be the first such meeting.
  virtual bool intersect(const Ray& ray, Hit& hit, bool any) const = 0;
  virtual SurfacePoint surface(Vec3 p, const Hit& hit) const = 0;
  virtual Uv uv(Vec3 p, const Hit& hit) const = 0;

  /// No more than the distance from `p` to the surface, and cheap.
  virtual double clearance(Vec3 p) const = 0;
  /// False only if the surface is further than `margin` from all of the segment.
  virtual bool is_near(Vec3 from, Vec3 to, double margin) const = 0;
};

std::unique_ptr<const Body> make_body(const ObjectSettings& object, const Assets& assets);

}  // namespace fieldbake

// All of a scene's objects, and straight rays among them.
#pragma once

#include "core/bvh.h"
#include "geometry/body.h"

namespace fieldbake {

class Geometry {
 public:
  Geometry(const Table<ObjectSettings>& objects, const Assets& assets);

  bool empty() const { return bounded_.empty() && endless_.empty(); }
  /// Of a visible object.
  const Body& body(uint32_t object) const { return *bodies_[object]; }

  /// The first surface nearer than `reach`. Where surfaces coincide, the earlier object wins.
  Hit intersect(const Ray& ray, double reach) const;
  /// Whether an object that casts shadows lies nearer than `reach`.
  bool occludes(const Ray& ray, double reach) const;

  /// No more than the distance from `p` to any surface.
  double clearance(Vec3 p) const;
  /// False only if every surface is further than `margin` from all of the segment.
  bool is_near(Vec3 from, Vec3 to, double margin) const;

 private:
  struct Member {
    Box bounds;
    const Body* body;
    uint32_t object;
    bool visible, casts_shadow;
  };

  template <class Enters, class Visit>
  bool walk(Vec3 heading, const Enters& enters, const Visit& visit) const;

  std::vector<std::unique_ptr<const Body>> bodies_;
  std::vector<Member> bounded_, endless_;
  Bvh tree_;  ///< of `bounded_`
};

}  // namespace fieldbake

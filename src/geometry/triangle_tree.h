// Embree's tree over a mesh's triangles, used only to find candidates.
#pragma once

#include <cstdint>

#include "core/callables.h"
#include "core/vec.h"

struct RTCSceneTy;

namespace fieldbake {

class TriangleTree {
 public:
  /// Takes a triangle, and returns how far the search must still reach; a negative reach ends it.
  using Visit = FunctionRef<double(uint32_t triangle)>;

  TriangleTree(size_t triangles, const Box& bounds, FunctionRef<Box(uint32_t)> bounds_of);
  TriangleTree(const TriangleTree&) = delete;
  ~TriangleTree();

  /// Both visit every triangle within reach once, and some others, in an order that depends on the CPU.
  void visit_along(const Ray& ray, double reach, Visit visit) const;
  void visit_near(Vec3 p, Visit visit) const;

 private:
  /// Embree works in float, so it is given the mesh centred and at unit size.
  Vec3 to_unit(Vec3 p) const { return (p - centre_) * scale_; }

  Vec3 centre_;
  double scale_;
  Box unit_bounds_;
  RTCSceneTy* scene_;
};

}  // namespace fieldbake

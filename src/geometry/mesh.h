// A model's triangles, ready for rays and distance queries in the model's own coordinates.
#pragma once

#include <mutex>

#include "formats/model/model.h"
#include "geometry/body.h"

namespace fieldbake {

class ClearanceMap;
class TriangleTree;

/// Embree only finds candidates. Its own hits differ between instruction sets and leak at shared edges,
/// so one watertight test in double precision decides, with ties going to the lower triangle.
class Mesh {
 public:
  explicit Mesh(Model model);
  ~Mesh();

  const Model& model() const { return model_; }
  const Box& bounds() const { return bounds_; }
  std::array<Vec3, 3> corners(uint32_t triangle) const;

  /// As Body::intersect. The direction may have any length.
  bool intersect(const Ray& ray, Hit& hit, bool any) const;

  /// Calls `visit` for at least the triangles within reach of `p`, in no fixed order.
  /// It returns the reach that is left; at first there is no limit.
  void visit_near(Vec3 p, FunctionRef<double(uint32_t triangle)> visit) const;

  /// Whether the triangles surround `p`. Closed parts may overlap, and small holes are outvoted.
  bool encloses(Vec3 p) const;

  /// Made when first asked for, since only bent rays need it.
  const ClearanceMap& clearances() const;

 private:
  Model model_;
  Box bounds_;
  bool is_oriented_ = false;  ///< closed, with all triangles wound the same way
  std::unique_ptr<TriangleTree> tree_;
  mutable std::once_flag mapped_;
  mutable std::unique_ptr<ClearanceMap> clearances_;
};

}  // namespace fieldbake

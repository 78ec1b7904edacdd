// A model's triangles, ready for rays and distance queries in the model's own coordinates.
#pragma once

#include <memory>

#include "formats/model/model.h"
#include "geometry/triangle_tree.h"

namespace fieldbake {

class Mesh {
 public:
  /// It needs at least one triangle.
  explicit Mesh(std::shared_ptr<const Model> model);

  const Model& model() const { return *model_; }
  /// Those that its triangles have, in order and each once.
  const std::vector<uint32_t>& materials() const { return materials_; }
  const Box& bounds() const { return bounds_; }
  const TriangleTree& tree() const { return tree_; }
  std::array<Vec3, 3> corners(uint32_t triangle) const;

  /// Whether it is closed, and wound so that its triangles face inward.
  bool is_inside_out() const { return is_inside_out_; }
  /// Whether the triangles surround `p`. Closed parts may overlap, and small holes are outvoted. It serves
  /// single points, and must keep its answers for old bakes; winding.h serves whole grids.
  bool encloses(Vec3 p) const;

 private:
  std::shared_ptr<const Model> model_;
  std::vector<uint32_t> materials_;
  Box bounds_;
  TriangleTree tree_;
  bool is_oriented_;  ///< its area vectors cancel, as they do if it is closed and wound one way
  bool is_inside_out_;
};

}  // namespace fieldbake

// A model's triangles, ready for rays and distance queries in the model's own coordinates.
#pragma once

#include <memory>

#include "formats/model/model.h"
#include "geometry/triangle_tree.h"

namespace fieldbake {

inline std::array<Vec3, 3> corners_of(const Model& model, uint32_t triangle) {
  const auto [a, b, c] = model.triangles[triangle];
  return {widen(model.positions[a]), widen(model.positions[b]), widen(model.positions[c])};
}

inline std::array<Vec3, 3> corners_of(const Model& model, uint32_t triangle, const Mat3& transform) {
  const auto [a, b, c] = corners_of(model, triangle);
  return {transform * a, transform * b, transform * c};
}

class Mesh {
 public:
  /// It needs at least one triangle.
  explicit Mesh(std::shared_ptr<const Model> model);

  const Model& model() const { return *model_; }
  /// Those that its triangles have, in order and each once.
  const std::vector<uint32_t>& materials() const { return materials_; }
  const Box& bounds() const { return bounds_; }
  const TriangleTree& tree() const { return tree_; }
  std::array<Vec3, 3> corners(uint32_t triangle) const { return corners_of(*model_, triangle); }

  /// Whether it is closed, and wound so that its triangles face inward.
  bool is_inside_out() const { return is_inside_out_; }
  /// Whether the triangles surround `p`. Closed parts may overlap, and small holes are outvoted. winding.h
  /// does this for whole grids. Using that here would change baked values, which must stay equal across
  /// releases.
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

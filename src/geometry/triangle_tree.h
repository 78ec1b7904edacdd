// A mesh's triangles in a wide tree, eight to a leaf.
#pragma once

#include "formats/model/model.h"
#include "geometry/wide_tree.h"

namespace fieldbake {

struct alignas(32) TriangleLeaf {
  /// By corner, and then by axis. Spare places repeat the first triangle.
  std::array<std::array<WideNode::Octet, 3>, 3> corners;
  std::array<int32_t, kTreeWidth> triangles;
  int count;
};

/// It holds the mesh near the origin and at about unit size, where floats neither run out of digits nor
/// underflow. Moving the vertices there rounds none of them.
class TriangleTree {
 public:
  /// Takes a triangle, and returns how far the search must still reach; a negative reach ends it.
  using Visit = FunctionRef<double(uint32_t triangle)>;

  TriangleTree(const Model& model, const Box& bounds);

  const WideTree& tree() const { return tree_; }
  const TriangleLeaf* leaves() const { return leaves_.data(); }
  /// A point p of the model lies at (p - centre) x scale.
  Vec3 centre() const { return centre_; }
  double scale() const { return scale_; }
  Vec3 to_unit(Vec3 p) const { return (p - centre_) * scale_; }

  /// In the model's coordinates. Each visits every triangle on the ray, or within reach, once. It visits some
  /// others too, in an order that depends on the CPU.
  void visit_along(const Ray& ray, FunctionRef<void(uint32_t triangle)> visit) const;
  void visit_near(Vec3 p, Visit visit) const;

 private:
  /// Nearest first, by `distance_to(box)`, which is in the model's units.
  template <class DistanceTo>
  void search(int32_t node, const DistanceTo& distance_to, double& reach, Visit visit) const;

  Vec3 centre_;
  double scale_;
  Buffer<TriangleLeaf> leaves_;
  WideTree tree_;
};

}  // namespace fieldbake

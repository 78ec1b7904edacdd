// The shapes, triangles and flames that glow, as flat records that rays can be aimed at.
#pragma once

#include "fog/flame.h"
#include "geometry/geometry.h"
#include "light/light_tree.h"
#include "material/materials.h"

namespace fieldbake {

/// The values are those of `EmitterRecord::centre.number`.
struct EmitterShape {
  static constexpr float kSphere = 0, kCube = 1, kSquare = 2, kRing = 3;
  static constexpr float kTriangle = 4;  ///< with corners at the origin, and at 1 on x and on z
};

/// A unit shape, as geometry/shapes.inl has them, with the axes that take it into the world. A cylinder is
/// aimed at as its cube, and so is a flame.
struct EmitterRecord {
  Quad centre;       ///< and the shape
  Quad centre_rest;  ///< and a ring's inner radius
  Quad x, y, z;      ///< scaled to about unit length; the first one's number takes metres to their units
};

class Emitters {
 public:
  Emitters() = default;
  /// An endless plane is left out: bounces find that well enough.
  Emitters(const Geometry& geometry, const Materials& materials, std::span<const Volume> volumes);

  bool empty() const { return records_.empty(); }
  const EmitterRecord* records() const { return records_.data(); }
  const LightTree& tree() const { return tree_; }

  /// The emitter that a ray has hit; -1 if that primitive is none.
  int32_t find(int32_t object, int32_t primitive) const {
    const OfObject& own = of_object_[object];
    return own.of_triangle.empty() ? own.whole : own.of_triangle[primitive];
  }

  /// The flames come after all surfaces.
  int32_t first_flame() const { return first_flame_; }
  /// -1 if that volume is none.
  int32_t find_flame(int32_t volume) const { return of_volume_[volume]; }

 private:
  struct OfObject {
    int32_t whole = -1;
    std::vector<int32_t> of_triangle;
  };

  /// Returns its index, or -1 if it is dark or there is no room for it.
  int32_t add(float shape, Vec3 centre, const std::array<Vec3, 3>& axes, const LightBounds& bounds);
  void add_shape(const Geometry& geometry, int32_t object, double radiance);
  void add_mesh(const ObjectRecord& record, int32_t object, std::span<const double> radiances,
                bool is_per_triangle);

  int32_t add_flame(const FlameBox& flame);

  std::vector<EmitterRecord> records_;
  std::vector<LightBounds> bounds_;  ///< only while the tree is built
  std::vector<OfObject> of_object_;
  std::vector<int32_t> of_volume_;
  int32_t first_flame_ = 0;
  LightTree tree_;
};

}  // namespace fieldbake

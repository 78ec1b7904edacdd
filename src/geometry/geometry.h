// All of a scene's objects, as the flat records that rays are tested against.
#pragma once

#include "geometry/mesh.h"
#include "geometry/settings.h"
#include "schema/assets.h"

namespace fieldbake {

class Materials;

/// Each is a unit shape, which an object's placement stretches: see geometry/shapes.inl.
enum class ShapeKind : uint8_t { kSphere, kCube, kCylinder, kSquare, kRing, kPlane, kMesh };

/// Which rays an object stops.
enum Role : uint8_t { kVisible = 1, kCastsShadow = 2, kEitherRole = 3 };

/// An object of the scene, or one of the instances that a model is made of.
struct ObjectRecord {
  ShapeKind kind = ShapeKind::kSphere;
  uint8_t roles = 0;
  bool is_diagonal = false;  ///< neither matrix turns anything
  bool is_aligned = false;   ///< they turn only by right angles, so that no axis takes another's rounding
  /// So much larger than its distance from the eye that float rounding would show. It is tested in double.
  bool is_vast = false;
  bool is_holdout = false;
  bool has_alpha = false;  ///< rays may pass it: see geometry/alpha.cpp
  int32_t owner = 0;       ///< among the scene's objects
  float hole = 0;          ///< a ring's inner radius
  float tie = 0;           ///< how far rounding may move its surface, in metres
  int rank = 0;            ///< of surfaces that coincide, the lowest shows
  SplitPoint centre;
  Float3x3 unit_from_world{}, world_from_unit{};
  std::array<std::array<double, 3>, 3> precise_unit_from_world{};
  const Mesh* mesh = nullptr;
};

struct GeometryTable {
  const ObjectRecord* objects;  ///< in file order
  std::span<const int32_t> endless;
  const WideTree* tree;        ///< of all the others; a leaf's number is its object's
  const Materials* materials;  ///< null unless some object has alpha
  bool has_blends;             ///< whether some alpha may lie between 0 and 1

  bool empty() const { return endless.empty() && tree->nodes.empty(); }
};

class Geometry {
 public:
  Geometry() = default;
  /// The assets must outlive this. Rounding is kept too small to see from `eye`.
  Geometry(const Table<ObjectSettings>& objects, const Assets& assets, Vec3 eye);

  /// Lets rays pass where the materials, which must outlive this, have alpha.
  void apply_alpha(const Materials& materials);

  GeometryTable table() const { return {records_.data(), endless_, &tree_, materials_, has_blends_}; }
  /// The number of records. Each of the scene's objects has at least one.
  size_t size() const { return records_.size(); }
  int32_t owner(size_t object) const { return records_[object].owner; }
  bool has_holdouts() const { return has_holdouts_; }
  /// Infinite for an endless plane.
  const Box& bounds(size_t object) const { return bounds_[object]; }

 private:
  std::vector<ObjectRecord> records_;
  std::vector<Box> bounds_;
  std::vector<int32_t> endless_;
  WideTree tree_;
  const Materials* materials_ = nullptr;
  bool has_blends_ = false, has_holdouts_ = false;
};

}  // namespace fieldbake

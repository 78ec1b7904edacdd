// The things that rays hit.
#pragma once

#include "material/settings.h"
#include "schema/placement.h"

namespace fieldbake {

struct SphereShape {
  static constexpr const char* kName = "sphere";
  double radius = 1;

  void describe(Keys& keys);
};

struct BoxShape {
  static constexpr const char* kName = "box";
  Vec3 size{1, 1, 1};

  void describe(Keys& keys);
};

struct PlaneShape {
  static constexpr const char* kName = "plane";
  std::optional<Tuple> size;

  void describe(Keys& keys);
};

struct DiskShape {
  static constexpr const char* kName = "disk";
  double radius = 1;
  double inner_radius = 0;

  void describe(Keys& keys);
};

struct CylinderShape {
  static constexpr const char* kName = "cylinder";
  double radius = 1;
  double height = 1;

  void describe(Keys& keys);
};

struct MeshShape {
  static constexpr const char* kName = "mesh";
  InputPath path;

  void describe(Keys& keys);
};

struct ObjectSettings {
  Provenance provenance;
  std::variant<SphereShape, BoxShape, PlaneShape, DiskShape, CylinderShape, MeshShape> shape;
  Placement placement;
  std::optional<std::variant<MaterialName, MaterialSettings>> material;
  bool visible = true;
  bool shadow = true;

  /// Of the shape and its placement alone.
  Digest form_digest() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake

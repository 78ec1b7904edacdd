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
  std::optional<std::vector<Name>> nodes;
  Table<MaterialChoice> materials;
  std::optional<std::variant<bool, double>> lights;
  std::optional<std::variant<bool, Name>> animate;
  double time_offset = 0;

  /// These two are no keys, and are filled in once the file is read: see pipeline/staging.h.
  double time = 0;
  Digest pose;  ///< of the triangles that it takes, as they stand at that time

  /// What the file's lights are multiplied by; 0 if they are left out.
  double light_scale() const;
  void describe(Keys& keys);
};

struct ObjectSettings {
  Provenance provenance;
  std::variant<SphereShape, BoxShape, PlaneShape, DiskShape, CylinderShape, MeshShape> shape;
  Placement placement;
  std::optional<MaterialChoice> material;
  bool visible = true;
  bool shadow = true;
  bool holdout = false;
  std::optional<bool> caustics;

  /// What stands for its model's material of that name; null if that stays.
  const MaterialChoice* replacement_for(std::string_view name) const;
  /// Of the shape and its placement alone.
  Digest form_digest() const;
  void describe(Keys& keys);
};

}  // namespace fieldbake

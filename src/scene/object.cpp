#include "scene/object.h"

#include "scene/keys.h"

namespace fieldbake {

void SphereShape::describe(Keys& keys) { keys.add("radius", radius, "Metres.").length(); }

void BoxShape::describe(Keys& keys) {
  keys.add("size", size, "Its sides; it is centred.").spreads().length();
}

void PlaneShape::describe(Keys& keys) {
  keys.add("size", size, "Along local x and z; it lies at local y = 0.")
      .count(2, 2)
      .spreads()
      .length()
      .by_default("endless");
}

void DiskShape::describe(Keys& keys) {
  keys.add("radius", radius, "It lies at local y = 0.").length();
  keys.add("inner_radius", inner_radius, "Of the hole in its middle.").at_least(0);
  keys.add_rule([this](Review& review) {
    if (inner_radius >= radius) review.reject("inner_radius", "'inner_radius' must be less than 'radius'");
  });
}

void CylinderShape::describe(Keys& keys) {
  keys.add("radius", radius, "Metres.").length();
  keys.add("height", height, "Along local y; it is centred and capped.").length();
}

void MeshShape::describe(Keys& keys) {
  keys.add("path", path, "OBJ, glTF or GLB, with its own materials unless `material` is given.").required();
}

void ObjectSettings::describe(Keys& keys) {
  keys.add_kind("shape", shape, "Every shape is a two-sided shell.").required();
  placement.describe(keys);
  keys.add("material", material, "A name from `materials`, or one written in place.").by_default("diffuse");
  keys.add("visible", visible, "If false, it is out of the picture, shadow and all; bakes still see it.");
  keys.add("shadow", shadow, "Whether it blocks suns and lamps.");
}

}  // namespace fieldbake

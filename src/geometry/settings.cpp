#include "geometry/settings.h"

#include "core/buffer.h"
#include "schema/keys.h"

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

Digest ObjectSettings::form_digest() const {
  const Vec3 sizes = match(
      shape, [](const SphereShape& sphere) { return Vec3{sphere.radius}; },
      [](const BoxShape& box) { return box.size; },
      [](const PlaneShape& plane) { return plane.size.value_or(Tuple{}).values; },
      [](const DiskShape& disk) {
        return Vec3{disk.radius, disk.inner_radius};
      },
      [](const CylinderShape& cylinder) {
        return Vec3{cylinder.radius, cylinder.height};
      },
      [](const MeshShape&) { return Vec3{}; });
  const std::array numbers{sizes, placement.position, placement.rotation, placement.scale};
  return digest_of(bytes_of(numbers)).then(shape.index());
}

void ObjectSettings::describe(Keys& keys) {
  keys.add_kind("shape", shape, "Every shape is a two-sided shell.").required();
  placement.describe(keys);
  keys.add("material", material, "A name from `materials`, or one written in place.").by_default("diffuse");
  keys.add("visible", visible, "Whether rays see it. Bakes and `shadow` do not depend on this.");
  keys.add("shadow", shadow, "Whether it blocks suns and lamps.");
}

}  // namespace fieldbake

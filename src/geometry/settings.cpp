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

double MeshShape::light_scale() const {
  return lights ? std::visit([](auto value) { return double(value); }, *lights) : 0;
}

void MeshShape::describe(Keys& keys) {
  keys.add("path", path, "OBJ, glTF or GLB, with its own materials unless `material` is given.").required();
  keys.add("nodes", nodes, "Takes only the nodes or OBJ objects that match these globs, with their children.")
      .by_default("all");
  keys.add("materials", materials, "Replaces the file's materials of these names.");
  keys.add("lights", lights, "Takes the file's lights, at 683 lumens a watt. A number also scales them.")
      .at_least(0)
      .by_default("false");
  keys.add("animate", animate, "Plays the file's animations, or the one of this name.").by_default("false");
  keys.add("time_offset", time_offset, "Seconds into the animation at the scene's time 0.").within(-1e9, 1e9);
  keys.add_rule([this](Review& review) {
    if (nodes && nodes->empty()) review.reject("nodes", "'nodes' must name at least one node");
    review.only_with("animate", {"time_offset"});
  });
}

const MaterialChoice* ObjectSettings::replacement_for(std::string_view name) const {
  const auto* mesh = std::get_if<MeshShape>(&shape);
  if (const MaterialChoice* named = mesh ? find(mesh->materials, name) : nullptr) return named;
  return material ? &*material : nullptr;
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
  const auto* mesh = std::get_if<MeshShape>(&shape);
  return digest_of(bytes_of(numbers)).then(shape.index()).then(mesh ? mesh->pose : Digest{});
}

void ObjectSettings::describe(Keys& keys) {
  keys.add_kind("shape", shape, "Every shape is a two-sided shell.").required();
  placement.describe(keys);
  keys.add("material", material, "A name from `materials`, or one written in place.").by_default("diffuse");
  keys.add("visible", visible, "Whether rays see it. Bakes and `shadow` do not depend on this.");
  keys.add("shadow", shadow, "Whether it blocks suns and lamps.");
  keys.add("caustics", caustics,
           "Whether its glass and mirrors pass on suns and lamps, with `render.caustics`.")
      .by_default("true");
  keys.add("holdout", holdout,
           "Camera rays that hit it give colour 0 and alpha 0. It still shades and reflects.");
}

}  // namespace fieldbake

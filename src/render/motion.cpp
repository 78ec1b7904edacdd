#include "render/motion.h"

#include "render/world.h"

namespace fieldbake {
namespace {

VolumeMotion motion_of(const Volume& volume, const VolumeSettings& now, const Placement& next,
                       const Assets& assets, double seconds) {
  const Mat3 before = now.placement.world_from_local(), after = next.world_from_local();
  const Mat3 change{
      {after.rows[0] - before.rows[0], after.rows[1] - before.rows[1], after.rows[2] - before.rows[2]}};
  VolumeMotion motion{narrow(change),
                      narrow(next.position - now.placement.position + change * volume.local_centre)};
  if (!now.velocity) return motion;
  const Grid& velocity = assets.grid(*now.velocity);
  motion.velocity = GridView::of(velocity);
  motion.cells = CellMap::onto(velocity.layout, volume.local_centre);
  motion.way_from_velocity = narrow(after * Mat3::diagonal(Vec3::all(seconds)));
  return motion;
}

/// Where each of the scene's objects has its first record, and then their end.
std::vector<int32_t> first_records(const Geometry& geometry) {
  std::vector<int32_t> firsts;
  for (size_t i = 0; i < geometry.size(); ++i) {
    if (i == 0 || geometry.owner(i) != geometry.owner(i - 1)) firsts.push_back(int32_t(i));
  }
  firsts.push_back(int32_t(geometry.size()));
  return firsts;
}

bool are_alike(const ObjectRecord& a, const ObjectRecord& b) {
  return a.kind == b.kind && b.roles != 0 &&
         (a.mesh == b.mesh || a.mesh->model().triangles == b.mesh->model().triangles);
}

}  // namespace

Motion::Motion(const World& world, const SceneSnapshot& scene, const Assets& assets,
               const SceneSnapshot& next, const Assets& next_assets)
    : world_(world),
      camera_(next.camera.value_or(CameraSettings{}), scene.render),
      geometry_(next.objects, next_assets, world.camera.record().position),
      later_(world.geometry.size(), -1) {
  const std::vector<int32_t> before = first_records(world.geometry), after = first_records(geometry_);
  for (size_t owner = 0; owner + 1 < std::min(before.size(), after.size()); ++owner) {
    if (before[owner + 1] - before[owner] != after[owner + 1] - after[owner]) continue;
    for (int32_t i = before[owner], j = after[owner]; i < before[owner + 1]; ++i, ++j) {
      if (are_alike(world.geometry.table().objects[i], geometry_.table().objects[j])) later_[i] = j;
    }
  }
  for (const Volume& volume : world.medium.volumes) {
    const auto& [name, now] = scene.fog.volumes[volume.number];
    const VolumeSettings* later = find(next.fog.volumes, name.text);
    volumes_.push_back(
        motion_of(volume, now, (later ? *later : now).placement, assets, 1 / scene.frames.fps));
  }
}

Vec3 Motion::way_of_surface(const EndRows& ends, int slot) const {
  const int32_t later = later_[ends.object[slot]];
  if (later < 0) return {};
  const ObjectRecord &from = world_.geometry.table().objects[ends.object[slot]],
                     &to = geometry_.table().objects[later];
  const auto place_on = [&](const ObjectRecord& record) {
    Vec3 unit = widen_matrix(from.unit_from_world) * (ends.position.at(slot) - widen_split(from.centre));
    if (record.mesh) {
      const auto [a, b, c] = record.mesh->corners(ends.primitive[slot]);
      unit = record.mesh->tree().to_unit(a + (b - a) * ends.u[slot] + (c - a) * ends.v[slot]);
    }
    return widen_split(record.centre) + widen_matrix(record.world_from_unit) * unit;
  };
  return place_on(to) - place_on(from);
}

Vec3 Motion::in_picture(Vec3 position, Vec3 way) const {
  if (!world_.camera.faces(position) || !camera_.faces(position + way)) return {};
  return camera_.shift_between(world_.camera.project(position), camera_.project(position + way));
}

std::array<double, 2> Motion::at(const EndRows& ends, int slot, const Smoke& smoke) const {
  const Ray end{ends.position.at(slot), ends.direction.at(slot)};
  const double far = world_.settings.max_distance;
  Vec3 motion;
  if (ends.object[slot] >= 0) {
    motion = in_picture(end.origin, way_of_surface(ends, slot));
    if (smoke.opacity > 0) motion = mix(motion, in_picture(smoke.position, smoke.way), smoke.opacity);
  } else if (smoke.opacity > 0) {
    motion = in_picture(smoke.position, smoke.way);
  } else if (world_.camera.faces_end(end, far) && camera_.faces_end(end, far)) {
    motion = camera_.shift_between(world_.camera.project_end(end, far), camera_.project_end(end, far));
  }
  return {motion.x, motion.y};
}

}  // namespace fieldbake

// How far what a pixel sees moves by the next frame.
#pragma once

#include "camera/camera.h"
#include "fog/medium.h"
#include "scene/snapshot.h"
#include "trace/tracer.h"

namespace fieldbake {

struct World;

/// Takes a point in a volume's own coordinates to how far it moves in the world.
struct VolumeMotion {
  Float3x3 drift{};  ///< with the volume's placement
  Float3 offset{};
  GridView velocity;  ///< and with this, if it has values
  CellMap cells;
  Float3x3 way_from_velocity{};
};

/// The smoke along a ray, as one point.
struct Smoke {
  double opacity;
  Vec3 position, way;
};

class Motion {
 public:
  /// The next frame's assets need no bakes. All must outlive this.
  Motion(const World& world, const SceneSnapshot& scene, const Assets& assets, const SceneSnapshot& next,
         const Assets& next_assets);

  /// In the order of the medium's.
  std::span<const VolumeMotion> volumes() const { return volumes_; }
  /// In widths and heights, with V up, for the camera ray that ended so.
  std::array<double, 2> at(const EndRows& ends, int slot, const Smoke& smoke) const;

 private:
  Vec3 way_of_surface(const EndRows& ends, int slot) const;
  Vec3 in_picture(Vec3 position, Vec3 way) const;

  const World& world_;
  Camera camera_;
  Geometry geometry_;
  std::vector<int32_t> later_;  ///< each object's record in the next frame; -1 if it cannot be told
  std::vector<VolumeMotion> volumes_;
};

}  // namespace fieldbake

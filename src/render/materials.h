// Each object's material, and its textures at a point.
#pragma once

#include "geometry/geometry.h"
#include "render/bsdf.h"
#include "scene/snapshot.h"

namespace fieldbake {

class Materials {
 public:
  /// The scene and the assets must outlive this.
  Materials(const SceneSnapshot& scene, const Assets& assets);

  Finish finish_at(const Body& body, const Hit& hit, Vec3 p, const SurfacePoint& point) const;

 private:
  /// A Paint, with what it refers to at hand.
  struct Texture {
    Vec3 color;
    const Pattern* pattern = nullptr;
    const Grid* grid = nullptr;
    std::shared_ptr<const Image> image;
  };

  struct Coat {
    Finish finish;
    Texture color, emission;
    double intensity = 1;
    const Mesh* own = nullptr;  ///< set if the mesh's own materials apply
    Vec3 position;
    Mat3 local_from_world;
  };

  static Texture prepare(const Paint& paint, const Assets& assets);
  static Vec3 look_up(const Texture& texture, const Coat& coat, const Body& body, const Hit& hit, Vec3 p,
                      Vec3 normal);

  std::vector<Coat> coats_;  ///< for each object
};

}  // namespace fieldbake

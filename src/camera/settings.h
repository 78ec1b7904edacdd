// How the picture is taken: the camera, and the renderer's settings.
#pragma once

#include <optional>

#include "schema/values.h"

namespace fieldbake {

class Keys;

enum class Projection { kPerspective, kOrthographic, kEquirect };
constexpr auto words(Projection) { return std::array{"perspective", "orthographic", "equirect"}; }

struct CameraSettings {
  Provenance provenance;
  Projection type = Projection::kPerspective;
  Vec3 position{0, 0, 5};
  Vec3 look_at;
  Vec3 up{0, 1, 0};
  double fov = 45;
  double height = 2;
  double aperture = 0;
  std::optional<double> focus_distance;

  void describe(Keys& keys);
};

struct RenderSettings {
  Provenance provenance;
  Tuple size{{1280, 720}, 2};
  int samples = 16;
  int bounces = 2;
  int specular_bounces = 12;
  std::optional<double> clamp;
  int64_t seed = 0;
  std::optional<double> tolerance;
  double max_distance = 10000;
  int max_steps = 10000;
  bool transparent = false;

  int width() const { return int(size[0]); }
  int height() const { return int(size[1]); }
  void describe(Keys& keys);
};

}  // namespace fieldbake

// How the picture is taken: the camera, and the renderer's settings.
#pragma once

#include <optional>

#include "core/rect.h"
#include "schema/values.h"

namespace fieldbake {

class Keys;

enum class Projection { kPerspective, kOrthographic, kEquirect };
constexpr auto words(Projection) { return std::array{"perspective", "orthographic", "equirect"}; }

struct Orbit {
  double radius = 5, azimuth = 0, elevation = 0;

  void describe(Keys& keys);
};

/// A camera that stands in a model.
struct CameraView {
  Projection type;
  Vec3 position, forward, up;
  double fov, height;
};

/// Once it is read, `position`, `look_at` and `up` say where it is and faces, whichever keys did.
struct CameraSettings {
  Provenance provenance;
  std::optional<Name> from;
  Projection type = Projection::kPerspective;
  Vec3 position{0, 0, 5};
  Vec3 look_at;
  Vec3 up{0, 1, 0};
  std::optional<Vec3> rotation;
  std::optional<Orbit> orbit;
  double fov = 45;
  std::optional<double> focal_length;
  double sensor = 36;
  Tuple shift{{}, 2};
  double height = 2;
  double aperture = 0;
  std::optional<double> focus_distance;

  /// The keys that override those of a model's camera.
  struct Written {
    bool type = false, position = false, look_at = false, up = false, fov = false, height = false;
  } written;

  /// Takes all that was not written from the view. Throws bad_input.
  void inherit(const CameraView& view);
  void describe(Keys& keys);
};

struct RenderSettings {
  Provenance provenance;
  Tuple size{{1280, 720}, 2};
  int overscan = 0;
  int samples = 16;
  int bounces = 2;
  int specular_bounces = 12;
  bool caustics = false;
  int photons = 262144;
  std::optional<double> clamp;
  int64_t seed = 0;
  std::optional<double> tolerance;
  double max_distance = 10000;
  int max_steps = 10000;
  bool transparent = false;

  int width() const { return int(size[0]); }
  int height() const { return int(size[1]); }
  Rect frame() const { return {0, 0, width(), height()}; }
  void describe(Keys& keys);
};

}  // namespace fieldbake

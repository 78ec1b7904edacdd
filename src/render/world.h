// A snapshot made ready for rays. It never changes, so all threads share it.
#pragma once

#include "camera/camera.h"
#include "field/field_set.h"
#include "fog/froxels.h"
#include "light/environment.h"
#include "render/materials.h"
#include "scene/snapshot.h"
#include "trace/tracer.h"

namespace fieldbake {

/// Finds the bakes that do not suit their uses in the picture. It needs their layouts only.
void check_world(const SceneSnapshot& scene, const Assets& assets, ErrorList& errors);

struct World {
  const RenderSettings& settings;
  Camera camera;
  FieldSet fields;
  Geometry geometry;
  Materials materials;
  Environment environment;
  std::vector<Light> lights;
  Fog fog;
  std::optional<FroxelGrid> froxels;

  /// The scene and the assets must outlive this. Throws bad_input.
  World(const SceneSnapshot& scene, const Assets& assets);
  World(const World&) = delete;

  /// Fills the froxels behind these pixels, if they would be of use. Without them, fog is marched.
  void prepare_froxels(Rect pixels);

  TraceSettings trace_settings() const { return {camera.tolerance(), settings.max_steps}; }
};

}  // namespace fieldbake

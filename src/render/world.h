// A snapshot made ready for rays. It never changes, so all threads share it.
#pragma once

#include "camera/camera.h"
#include "fog/medium.h"
#include "light/emitters.h"
#include "light/lights.h"
#include "light/sky.h"
#include "render/froxels.h"
#include "scene/snapshot.h"
#include "trace/tracer.h"

namespace fieldbake {

/// Finds the bakes that do not suit their uses in the picture. It needs their layouts only.
void check_world(const SceneSnapshot& scene, const Assets& assets, ErrorList& errors);

struct World {
  const RenderSettings& settings;
  const FogSettings& fog;
  Camera camera;
  FieldSet fields;
  Geometry geometry;
  Materials materials;
  Medium medium;
  Lights lights;
  SkyRecord sky;
  Emitters emitters;  ///< none if no path can bounce
  TraceSettings trace_settings;
  std::optional<FroxelGrid> froxels;

  /// The scene and the assets must outlive this. Throws bad_input.
  World(const SceneSnapshot& scene, const Assets& assets);
  World(const World&) = delete;

  /// Fills the froxels behind these pixels, if they would be of use. Without them, fog is marched.
  void prepare_froxels(Rect pixels);
};

}  // namespace fieldbake

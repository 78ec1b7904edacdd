// A snapshot made ready for rays. It does not change while tiles render, so all threads share it.
#pragma once

#include "camera/camera.h"
#include "fog/medium.h"
#include "light/emitters.h"
#include "light/lights.h"
#include "light/sky.h"
#include "render/froxels.h"
#include "render/motion.h"
#include "render/orbits.h"
#include "render/photons/caustics.h"
#include "render/six_way.h"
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
  std::vector<OrbitRecord> orbits;
  Casters casters;
  TraceSettings trace_settings;

  /// These are filled in for the passes that need them.
  std::vector<BentLight> bent_lights;
  std::optional<FroxelGrid> froxels;
  std::optional<SixWay> six_way;
  std::optional<Motion> motion;

  /// The scene and the assets must outlive this. Throws bad_input.
  World(const SceneSnapshot& scene, const Assets& assets);
  World(const World&) = delete;

  /// For the colour of these pixels: traces the photons, and fills the froxels if they would be of use.
  void prepare_light(Rect pixels, const PhotonCache* cache = nullptr, Progress progress = {});
};

}  // namespace fieldbake

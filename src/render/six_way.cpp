#include "render/six_way.h"

#include "render/tile.h"

namespace fieldbake {
namespace {

SceneSnapshot volumes_alone(const SceneSnapshot& scene) {
  SceneSnapshot alone{
      .camera = scene.camera, .render = scene.render, .fields = scene.fields, .fog = scene.fog};
  alone.render.transparent = true;
  alone.render.caustics = false;
  alone.fog.density = 0;
  alone.fog.ambient = {};
  return alone;
}

/// `side` is 1 for suns to the right of the picture, above it and behind the volumes, and -1 for the others.
SceneSnapshot sunlit(SceneSnapshot scene, double side) {
  const CameraRecord camera = Camera(scene.camera.value_or(CameraSettings{}), scene.render).record();
  const Mat3 colors, toward{{camera.right, camera.up, camera.forward}};
  for (int c = 0; c < 3; ++c)
    scene.lights.push_back({{}, {.type = SunLight{toward.rows[c] * -side}, .color = colors.rows[c]}});
  const auto to_grey = [](Color& color) { color = Color(luminance(color)); };
  for (auto& [name, volume] : scene.fog.volumes) {
    volume.emission = Color();
    match(volume.albedo, to_grey, [&](BakedColor& baked) {
      for (auto& stop : baked.ramp) to_grey(stop.second);
    });
  }
  return scene;
}

}  // namespace

struct SixWay::Stage {
  SceneSnapshot scene;
  World world;

  Stage(SceneSnapshot own, const Assets& assets) : scene(std::move(own)), world(scene, assets) {}

  Grid render(Rect pixels, Progress progress) const {
    return render_tile(world, std::array{Pass::kColor}, pixels, progress).grid;
  }
};

SixWay::SixWay(const SceneSnapshot& scene, const Assets& assets)
    : positive_(std::make_unique<Stage>(sunlit(volumes_alone(scene), 1), assets)),
      negative_(std::make_unique<Stage>(sunlit(volumes_alone(scene), -1), assets)),
      glow_(std::make_unique<Stage>(volumes_alone(scene), assets)) {
  if (std::ranges::none_of(glow_->world.medium.volumes, &Volume::glows)) glow_.reset();
}

SixWay::~SixWay() = default;

Grid SixWay::render(Pass pass, Rect pixels, Progress progress) const {
  if (pass == Pass::kSixWayPositive) return positive_->render(pixels, progress);
  Grid map = negative_->render(pixels, progress);
  const Grid glow = glow_ ? glow_->render(pixels, {}) : Grid(map.layout, 0);
  for (size_t i = 0; i < map.values.size(); i += 4)
    map.values[i + 3] = float(luminance({glow.values[i], glow.values[i + 1], glow.values[i + 2]}));
  return map;
}

}  // namespace fieldbake

// Rays and pictures from YAML text.
#pragma once

#include "render/tile.h"
#include "support/scenes.h"
#include "trace/ray_query.h"

namespace fieldbake {

class TestWorld {
 public:
  explicit TestWorld(const std::string& yaml, const std::vector<std::string>& settings = {})
      : frame_(load_text(yaml, 0, {.settings = settings})), world_(frame_->snapshot(), *frame_) {}

  const SceneSnapshot& scene() const { return frame_->snapshot(); }
  const Assets& assets() const { return *frame_; }
  const World& operator*() const { return world_; }
  const World* operator->() const { return &world_; }

  std::vector<TraceResult> trace(const std::vector<Ray>& rays, double reach) const {
    return trace_rays(world_.fields, world_.geometry,
                      {world_.camera.tolerance(), scene().render.max_steps, reach}, rays);
  }
  TraceResult trace(Vec3 from, Vec3 direction, double reach = 1e6) const {
    return trace(std::vector<Ray>{{from, normalize(direction)}}, reach).front();
  }

  Grid render(const std::vector<Pass>& passes = {Pass::kColor}) {
    const Rect whole{0, 0, scene().render.width(), scene().render.height()};
    world_.prepare_light(whole);
    if (std::ranges::any_of(passes, is_six_way)) world_.six_way.emplace(scene(), assets());
    if (std::ranges::count(passes, Pass::kMotion))
      world_.motion.emplace(world_, scene(), assets(), scene(), assets());
    return render_tile(world_, passes, whole).grid;
  }

  /// The first channel of the middle pixel.
  double centre(Pass pass = Pass::kColor) {
    const Grid picture = render({pass});
    return *picture.at(picture.layout.size[0] / 2, picture.layout.size[1] / 2);
  }

 private:
  std::shared_ptr<Frame> frame_;
  World world_;
};

inline double angle_between(Vec3 a, Vec3 b) { return std::atan2(length(cross(a, b)), dot(a, b)); }

inline double mean_of(const Grid& picture, int channel = 0) {
  double sum = 0;
  for (size_t i = 0; i < picture.layout.cells(); ++i)
    sum += picture.values[i * picture.layout.channels + channel];
  return sum / double(picture.layout.cells());
}

}  // namespace fieldbake

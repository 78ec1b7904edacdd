#include "model_scene.h"

#include <fmt/core.h>

#include "camera/settings.h"
#include "core/file_names.h"
#include "core/text.h"
#include "formats/model/merge.h"
#include "model_info.h"
#include "pipeline/machine.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

/// The path as a YAML string that means nothing else to a scene.
std::string written_path(const fs::path& model, const fs::path& folder) {
  const fs::path whole = resolved(fs::absolute(model).parent_path()) / model.filename();
  const std::string path =
      model.is_absolute() ? model : whole.lexically_relative(resolved(fs::absolute(folder / ".")));
  if (decode_text(path) != path || path.find('\\') != path.npos)
    throw bad_input(
        "a scene cannot name this file, since its path has a backslash or is not UTF-8; rename it");
  std::string text;
  for (const char c : Json(path).dump()) text += c == '$' ? "$$" : std::string(1, c);
  return text;
}

/// A glTF file has only the times of its keys, which exporters put on frames.
double frame_rate_of(std::span<const Animation* const> animations) {
  for (const double rate :
       {24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 24000 / 1001.0, 30000 / 1001.0, 60000 / 1001.0}) {
    const auto is_on_frame = [&](double time) {
      return std::abs(time * rate - std::round(time * rate)) < 1e-4 + 2e-7 * std::abs(time * rate);
    };
    const auto fits = [&](const AnimationChannel& channel) {
      return std::ranges::all_of(channel.times, is_on_frame);
    };
    if (std::ranges::all_of(animations,
                            [&](const Animation* one) { return std::ranges::all_of(one->channels, fits); }))
      return rate;
  }
  return 24;
}

struct Shot {
  std::vector<const Animation*> animations;
  double fps = 24;
  int first = 1, last = 1;
  double time_offset = 0;

  explicit Shot(const ModelFile& file) : animations(compatible_animations(file)) {
    constexpr double kMostFrames = 999'999;
    if (animations.empty()) return;
    fps = frame_rate_of(animations);
    double start = kInfinity, end = 0;
    for (const Animation* animation : animations) {
      start = std::min(start, animation->start);
      end = std::max(end, animation->end);
    }
    // Blender puts its frame 1 one frame after time 0. With this, the frames keep its numbers.
    const int offset = start * fps > 0.5 ? 1 : 0;
    const auto frame_at = [&](double time) {
      return int(std::clamp(std::round(time * fps) + 1 - offset, 1.0, kMostFrames));
    };
    first = frame_at(start);
    last = frame_at(end);
    time_offset = offset / fps;
  }

  /// Of a few of its frames.
  Box bounds(const ModelFile& file) const {
    const int steps = std::min(last - first, 8);
    Box all;
    for (int step = 0; step <= steps; ++step) {
      const double time =
          (mix<double>(first, last, double(step) / std::max(steps, 1)) - 1) / fps + time_offset;
      all = merge(all, measure_model(file, pose_nodes(file, animations, time), {usable_memory()}).bounds);
    }
    return all.min.x <= all.max.x ? all : Box::around({}, Vec3::all(1));
  }
};

std::string render_keys(const ModelCamera* camera, double reach) {
  const double aspect = camera ? camera->aspect.value_or(16.0 / 9) : 16.0 / 9;
  const auto side = [](double share) { return std::max(std::lround(1280 * std::min(share, 1.0)), 1L); };
  return fmt::format("render: {{size: [{}, {}], samples: 32, bounces: 4{}}}\n", side(aspect),
                     side(1 / aspect),
                     reach > RenderSettings().max_distance
                         ? fmt::format(", max_distance: {:.3g}", std::min(2 * reach, kFarthest))
                         : "");
}

std::string scene_for(const ModelFile& file, const std::string& path) {
  const Shot shot(file);
  const auto camera =
      std::ranges::find_if(file.nodes, [](const ModelNode& node) { return node.camera.has_value(); });
  const bool has_camera = camera != file.nodes.end();
  const bool has_lights =
      std::ranges::any_of(file.nodes, [](const ModelNode& node) { return node.light.has_value(); });
  const Box bounds = shot.bounds(file);
  const Vec3 centre = bounds.centre();
  // From this far, the ball round the bounds fills most of the default 45 degrees.
  const double radius = std::max(1.4 * length(bounds.size()), 1e-6);
  const double distance =
      has_camera
          ? length(pose_nodes(file, {}, 0)[camera - file.nodes.begin()].model_from_node.offset - centre)
          : radius;

  std::string text = fmt::format("version: 1\n\nobjects:\n  model:\n    shape: mesh\n    path: {}\n", path);
  if (has_lights) text += "    lights: true  # or a number, which scales them\n";
  if (!shot.animations.empty()) {
    text += "    animate: true  # or the name of one animation\n";
    if (shot.time_offset > 0)
      text += fmt::format("    time_offset: {}  # so that frames keep their numbers\n", shot.time_offset);
    text += fmt::format("\nframes: {{range: {}-{}, fps: {}}}", shot.first, shot.last, shot.fps);
  }
  text += has_camera ? "\ncamera: {from: model}\n"
                     : fmt::format(
                           "\ncamera:\n  look_at: [{:.10g}, {:.10g}, {:.10g}]\n  orbit: {{radius: {:.4g}, "
                           "azimuth: 30, elevation: 20}}\n",
                           centre.x, centre.y, centre.z, radius);
  text += render_keys(has_camera ? &*camera->camera : nullptr, distance + length(bounds.size()) / 2);
  const char* sky = "environment: {type: gradient, zenith: [0.9, 1.05, 1.3], horizon: 0.35, ground: 0.1}\n";
  return text + (has_camera && has_lights ? "\n# A model holds no sky. This line adds one:\n# " : "\n") + sky;
}

}  // namespace

std::string scene_for_model(const fs::path& model, const fs::path& folder) {
  const std::shared_ptr<const ModelFile> file = read_model(model);
  try {
    return scene_for(*file, written_path(model, folder));
  } catch (...) {
    throw current_error().at(SourceLocation::of_file(model));
  }
}

}  // namespace fieldbake

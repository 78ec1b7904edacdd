#include "bake/smoke/setup.h"

#include <fmt/core.h>

#include "bake/common.h"
#include "bake/states.h"

namespace fieldbake::fluid {
namespace {

constexpr double kLoopWarmup = 4;  ///< seconds
constexpr double kMostFrames = 100'000;
constexpr double kCellsAStep = 3, kMostSteps = 1000;

int count_frames(double frames, std::string_view what, const SourceLocation& location) {
  if (frames <= kMostFrames) return int(std::floor(frames + 0.5));
  throw bad_input(location, fmt::format("{} needs {:.7g} frames of smoke simulated, over the limit of {:.0f}",
                                        what, frames, kMostFrames));
}

}  // namespace

Setup::Setup(const Bake& bake, const BakeContext& context)
    : layout(layout_of(bake, 1)), fps(context.frame_rate()), location(bake.provenance.location) {
  const SmokeSettings& smoke = smoke_settings(bake);
  if (layout.dimensions == 2) layout.plane = bake.plane.value_or(Plane::kXy);
  check_cells(layout, location);
  warmup = count_frames(smoke.warmup.value_or(smoke.loop ? kLoopWarmup : 0) * fps, "'warmup'", location);
  loop = count_frames(smoke.loop.value_or(0) * fps, "'loop'", location);
  if (smoke.loop && loop < 2) {
    throw bad_input(location, fmt::format("'loop' must last at least two frames, which is {:g} s", 2 / fps));
  }
}

int Setup::frame_at(double time) const {
  if (loop == 0) return count_frames(std::max<double>(time * fps, -warmup), "this frame", location);
  return phase_of(int(int64_t(std::floor(time * fps + 0.5)) % loop));
}

int Setup::steps_for(double speed, int frame) const {
  check_speed(speed, frame);
  return std::max(int(std::ceil(speed / kCellsAStep)), 1);
}

void Setup::check_speed(double speed, int frame) const {
  if (speed <= kCellsAStep * kMostSteps) return;
  const std::string pace = std::isfinite(speed)
                               ? fmt::format("{:.3g} cells a frame, which would take {:.3g} substeps", speed,
                                             std::ceil(speed / kCellsAStep))
                               : "without bound, which would take endless substeps";
  throw bad_input(location,
                  fmt::format("at {:.4g} s the air moves {}; the limit is {}. Check 'bounds' and the speeds, "
                              "forces and moving walls, or raise 'frames.fps'",
                              frame / fps, pace, kMostSteps));
}

Digest Setup::key() const { return key_of(layout).then("smoke").then(fps).then(warmup).then(loop); }

}  // namespace fieldbake::fluid

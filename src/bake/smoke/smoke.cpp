// `type: smoke`: smoke and heat that a simulated flow carries through time. See docs/flow-and-smoke.md.
#include <fmt/core.h>

#include <mutex>

#include "bake/common.h"
#include "bake/scalar/region_review.h"
#include "bake/smoke/loop.h"

namespace fieldbake {
namespace {

using namespace fluid;

struct SmokeBake final : BakeType {
  SmokeSettings smoke;

  void describe(Keys& keys) override { smoke.describe(keys); }
  BakePlan plan(const Bake& bake, const BakeContext& context) const override;
  Baked run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const override;
};

constexpr const char *kDensity = "density", *kTemperature = "temperature", *kVelocity = "velocity";

/// Of a simulation: for each cell, and for each of its axes besides; then what a wind adds for each axis.
constexpr double kBytesACell = 104, kBytesAnAxis = 32, kWindBytesAnAxis = 20;

/// What a frame of a finished loop costs, beside one that is simulated.
constexpr double kLookUpCost = 0.02;

/// A simulation is large, so it is not copied: the first frame that can go on from it takes it.
class RunningState final : public BakeState {
 public:
  RunningState(Digest state_key, std::unique_ptr<Simulation> simulation)
      : key(state_key), frame(simulation->frame), simulation_(std::move(simulation)) {}

  std::unique_ptr<Simulation> take() const {
    const std::lock_guard lock(mutex_);
    return std::move(simulation_);
  }

  const Digest key;
  const int frame;

 private:
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Simulation> simulation_;
};

struct LoopState final : BakeState {
  Digest key;
  std::vector<SmokeFrame> frames;
};

/// From the nearest state that the frame before or the cache holds, or else from the start.
std::unique_ptr<Simulation> resume(const Setup& setup, int frame, FunctionRef<Digest(int)> key_at,
                                   const BakeContext& context) {
  const auto earlier = std::dynamic_pointer_cast<const RunningState>(context.earlier_state());
  const bool leads_here = earlier && earlier->frame <= frame && earlier->key == key_at(earlier->frame);
  std::unique_ptr<Simulation> simulation = leads_here ? earlier->take() : nullptr;
  const bool is_running = simulation != nullptr;
  if (!is_running) simulation = std::make_unique<Simulation>(setup, context.history());
  const int known = is_running ? simulation->frame : -setup.warmup;
  for (int stored = frame; context.states() && stored > known; --stored) {
    if (!simulation->state().load(key_at(stored), context)) continue;
    simulation->frame = stored;
    return simulation;
  }
  if (!is_running) simulation->start(context.history());
  return simulation;
}

std::string work_of(const Simulation& simulation) {
  return fmt::format("{} steps, {} iterations", simulation.steps, simulation.iterations);
}

SmokeFrame simulate(const Setup& setup, int frame, const BakeContext& context, Baked& baked) {
  History& history = context.history();
  const auto key_at = [&](int at) { return setup.key().then(history.key(setup.inputs_of(at))).then(at); };
  std::unique_ptr<Simulation> simulation = resume(setup, frame, key_at, context);
  const int start = simulation->frame;
  simulation->steps = simulation->iterations = 0;
  while (simulation->frame < frame) {
    simulation->advance(history, context.progress().part(1.0 / (frame - start)));
  }
  SmokeFrame result{scalar_grid(simulation->smoke.density, setup.layout),
                    scalar_grid(simulation->smoke.temperature, setup.layout), simulation->velocity(history)};
  if (frame > start) simulation->state().store(key_at(frame), context);
  baked.details.push_back(fmt::format("{}, from frame {}", work_of(*simulation), start + 1));
  baked.state = std::make_shared<RunningState>(key_at(frame), std::move(simulation));
  return result;
}

SmokeFrame frame_of_loop(const Setup& setup, int frame, const BakeContext& context, Baked& baked) {
  const Digest key = setup.key().then(context.history().key(setup.loop - 1));
  auto loop = std::dynamic_pointer_cast<const LoopState>(context.earlier_state());
  if (!loop || loop->key != key) {
    SmokeFrame stored{Grid(setup.layout), Grid(setup.layout),
                      Grid(setup.layout.with_channels(setup.layout.dimensions))};
    if (stored.arrays().load(key.then(frame), context)) return stored;
    const auto made = std::make_shared<LoopState>();
    Simulation simulation(setup, context.history());
    made->key = key;
    made->frames = make_loop(simulation, context.history(), context.progress());
    for (int each = 0; each < setup.loop; ++each) made->frames[each].arrays().store(key.then(each), context);
    baked.details.push_back(fmt::format("{}, for a loop of {} frames", work_of(simulation), setup.loop));
    loop = made;
  }
  baked.state = loop;
  return loop->frames[frame];
}

void review(const SmokeSettings& smoke, const Bake& bake, const Setup& setup, const BakeContext& context) {
  ErrorList errors;
  const auto attempt = [&](FunctionRef<void()> check) { errors.attempt(setup.location, check); };
  attempt([&] { check_remap_and_modulate(bake, 1, context); });
  if (const BakeRef* wind = smoke.baked_wind()) attempt([&] { require_vectors(*wind, "wind", context); });
  attempt([&] {
    const Tuple* given = smoke.uniform_wind();
    const Vec3 wind = given ? grid_vector(*given, "wind", setup.layout, setup.location) : Vec3{};
    const int frame = setup.frame_at(context.time());
    const double forced = speed_from_sources(smoke, setup, setup.time_of(frame, 0));
    setup.check_speed(largest(abs(wind * setup.cells_a_frame())) + forced, frame);
  });
  scalar::RegionReview regions(setup.layout, context);
  for (const Region& wall : smoke.walls) attempt([&] { regions.add_barrier(wall); });
  for (const Entry<SmokeSource>& source : smoke.sources) {
    attempt([&] {
      regions.check_source(source.value, fmt::format("source '{}'", source.name.text), source.name.location);
    });
  }
  errors.raise();

  if (smoke.sources.empty() && !smoke.wind && smoke.walls.empty()) {
    context.warn(setup.location, "this smoke has no 'sources', so it stays empty");
  }
  if (smoke.loop && std::abs(*smoke.loop * setup.fps - setup.loop) > 0.01) {
    context.warn(setup.location,
                 fmt::format("'loop' is no whole number of frames, so the smoke repeats after {}, "
                             "which is {:.4g} s",
                             setup.loop, setup.loop / setup.fps));
  }
}

BakePlan SmokeBake::plan(const Bake& bake, const BakeContext& context) const {
  const Setup setup(bake, context);
  review(smoke, bake, setup, context);
  const GridLayout& layout = setup.layout;
  const int frame = setup.frame_at(context.time());
  const double axes = layout.dimensions, frame_bytes = double(layout.cells()) * (2 + axes) * sizeof(float);
  const double bytes_a_cell = kBytesACell + axes * (kBytesAnAxis + (smoke.wind ? kWindBytesAnAxis : 0));
  // The wind of a frame that is passed over is baked beside this frame's own.
  const double wind_bytes =
      smoke.baked_wind() ? 2 * double(context.layout(*smoke.baked_wind()).values()) * sizeof(float) : 0;
  return {.parts = {{"", {layout}},
                    {kDensity, {layout}},
                    {kTemperature, {layout}},
                    {kVelocity, {layout.with_channels(layout.dimensions)}}},
          .working_bytes =
              bytes_a_cell * MacGrid::array_size_for(layout) + (setup.loop + 1) * frame_bytes + wind_bytes,
          .reads_time = true,
          .resumes = true,
          .history = setup.loop > 0 ? setup.loop : setup.inputs_of(frame) + 1,
          .lead_in = setup.loop > 0 ? loop_work(setup) / kLookUpCost : std::max(setup.warmup + frame, 1)};
}

Baked SmokeBake::run(const Bake& bake, const PartNames& wanted, const BakeContext& context) const {
  const Setup setup(bake, context);
  Baked baked;
  SmokeFrame frame =
      (setup.loop > 0 ? frame_of_loop : simulate)(setup, setup.frame_at(context.time()), context, baked);
  const GridPtr density = remap_and_modulate(std::move(frame.density), bake, context);
  if (wanted.contains("")) baked.grids[""] = density;
  if (wanted.contains(kDensity)) baked.grids[kDensity] = density;
  if (wanted.contains(kTemperature)) {
    baked.grids[kTemperature] = std::make_shared<Grid>(std::move(frame.temperature));
  }
  if (wanted.contains(kVelocity)) baked.grids[kVelocity] = std::make_shared<Grid>(std::move(frame.velocity));
  return baked;
}

}  // namespace

const SmokeSettings& smoke_settings(const Bake& bake) {
  return dynamic_cast<const SmokeBake&>(*bake.type).smoke;
}

extern const BakeKind kSmoke{"smoke", make_bake<SmokeBake>};

}  // namespace fieldbake

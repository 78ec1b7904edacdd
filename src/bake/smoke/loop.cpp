#include "bake/smoke/loop.h"

#include "core/parallel.h"

namespace fieldbake::fluid {
namespace {

constexpr int kLaps = 4;

/// What a frame of a lap costs, beside one that is simulated.
constexpr double kReplayCost = 0.3;

/// Calls `change(value, its index)`, on all cores.
template <class Change>
void change_values(Grid& grid, const Change& change) {
  parallel_for(grid.values.size(), 1 << 16, [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) grid.values[at] = change(grid.values[at], at);
  });
}

/// Runs through one loop and `surplus` frames more, which fade into the first ones. Leaves the simulation
/// with the smoke that it had where they begin.
void record_velocity(Simulation& simulation, History& history, int surplus, std::vector<SmokeFrame>& frames,
                     Progress each) {
  const int count = int(frames.size());
  const auto run_to = [&](int frame) {
    while (simulation.frame < frame) simulation.advance(history, each);
  };
  simulation.start(history);
  for (int frame = 0; frame < count; ++frame) {
    run_to(frame);
    frames[frame].velocity = simulation.velocity(history);
  }
  run_to(count);
  Smoke at_seam = simulation.smoke;
  for (int frame = 0; frame < surplus; ++frame) {
    run_to(count + frame);
    const Grid later = simulation.velocity(history);
    const double x = double(frame) / surplus, own_share = x * x * (3 - 2 * x);
    change_values(frames[frame].velocity,
                  [&](float own, size_t at) { return float(mix<double>(later.values[at], own, own_share)); });
  }
  simulation.smoke = std::move(at_seam);
}

/// Spreads over the whole loop what its end still differs by from its start.
void close_gap(std::vector<SmokeFrame>& frames, Grid SmokeFrame::*part, const Grid& end) {
  const Grid& start = frames.front().*part;
  for (size_t frame = 1; frame < frames.size(); ++frame) {
    const float share = float(frame) / float(frames.size());
    change_values(frames[frame].*part, [&](float value, size_t at) {
      const float closed = value + (start.values[at] - end.values[at]) * share;
      return value > 0 ? std::max(closed, 0.0F) : value < 0 ? std::min(closed, 0.0F) : 0;
    });
  }
}

}  // namespace

double loop_work(const Setup& setup) { return setup.warmup + setup.loop * (1.5 + kLaps * kReplayCost); }

std::vector<SmokeFrame> make_loop(Simulation& simulation, History& history, Progress progress) {
  const Setup& setup = simulation.setup;
  const int count = setup.loop, surplus = count / 2;
  const Progress each = progress.part(1 / loop_work(setup));
  std::vector<SmokeFrame> frames(count);
  record_velocity(simulation, history, surplus, frames, each);

  const Smoke& smoke = simulation.smoke;
  simulation.frame = 0;
  while (simulation.frame < kLaps * count) {
    if (const int kept = simulation.frame - (kLaps - 1) * count; kept >= 0) {
      frames[kept].density = scalar_grid(smoke.density, setup.layout);
      frames[kept].temperature = scalar_grid(smoke.temperature, setup.layout);
    }
    simulation.replay(frames[(simulation.frame + 1) % count].velocity, history, each.part(kReplayCost));
  }
  close_gap(frames, &SmokeFrame::density, scalar_grid(smoke.density, setup.layout));
  close_gap(frames, &SmokeFrame::temperature, scalar_grid(smoke.temperature, setup.layout));
  return frames;
}

}  // namespace fieldbake::fluid

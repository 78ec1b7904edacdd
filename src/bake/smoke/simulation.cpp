#include "bake/smoke/simulation.h"

#include "simd/maths.h"
#include "solve/faces.h"

namespace fieldbake::fluid {
namespace {

/// What one step leaves of the divergence is taken up by the next.
constexpr double kStepTolerance = 1e-2, kStartTolerance = 1e-4;

}  // namespace

Simulation::Simulation(Stage fixed, History& history)
    : stage(std::move(fixed)),
      grid_(stage.layout),
      disturbance_(grid_.at_rest()),
      pressure_(grid_.zeros()),
      centres_(grid_.at_rest()) {
  smoke = {grid_.zeros(), grid_.zeros()};
  history.visit(0, [&](const Bake& bake, const BakeContext& context) {
    sources_.move_to(smoke_settings(bake).sources, 0, context);
  });
  source_width_ = sources_.widest();
}

void Simulation::start(History& history) {
  frame = -stage.warmup;
  meet_surroundings(history, [&](const SmokeSettings& settings, const BakeContext&) {
    if (!settings.wind) return;
    find_centres();
    stage.steps_for(peak_speed(surroundings_.domain(), centres_), frame);
    project(kStartTolerance);
    pressure_ = grid_.zeros();
  });
}

void Simulation::advance(History& history) {
  ++frame;
  meet_surroundings(history, [&](const SmokeSettings& settings, const BakeContext& context) {
    const Domain& domain = surroundings_.domain();
    find_centres();
    const double forced = std::max(speed_from_sources(settings, stage, stage.time_of(frame - 1, 0)),
                                   speed_from_sources(settings, stage, stage.time_of(frame - 1, 1)));
    const double speed = std::max<double>(peak_speed(domain, centres_), surroundings_.held_speed());
    take_steps(settings, context, speed + forced, [&](double share, float step) {
      advection_.carry(domain, disturbance_);
      domain.let_through(disturbance_, centres_, step, {});
      if (settings.vorticity > 0) find_centres();
      forces_.apply(push_for(settings, context, share, step), domain, smoke.density, smoke.temperature,
                    centres_, disturbance_);
      iterations += project(kStepTolerance);
      ++steps;
      if (share + 1.5 * step < 1) find_centres();
    });
  });
}

void Simulation::replay(const Grid& velocity, History& history) {
  ++frame;
  meet_surroundings(history, [&](const SmokeSettings& settings, const BakeContext& context) {
    centres_ = sample_vectors(velocity, stage.layout, stage.cells_a_frame());
    take_steps(settings, context, peak_speed(surroundings_.domain(), centres_), [](double, float) {});
  });
}

StateArrays Simulation::state() {
  return StateArrays(smoke.density, smoke.temperature, disturbance_[0], disturbance_[1], disturbance_[2],
                     pressure_);
}

Grid Simulation::velocity(History& history) {
  meet_surroundings(history, [&](const SmokeSettings&, const BakeContext&) { find_centres(); });
  stage.steps_for(peak_speed(surroundings_.domain(), centres_), frame);
  return vector_grid(centres_, surroundings_.marks(), stage.layout, Vec3::all(1) / stage.cells_a_frame());
}

void Simulation::meet_surroundings(History& history, Visit visit) {
  const int inputs = stage.inputs_of(frame);
  history.visit(inputs, [&](const Bake& bake, const BakeContext& context) {
    if (Stage(bake, context).key() != stage.key()) {
      throw bad_input(stage.location, "the 'bounds', 'warmup' and 'loop' of smoke cannot be keyed");
    }
    surroundings_.move_to(inputs, smoke_settings(bake), context, history);
    visit(smoke_settings(bake), context);
  });
}

void Simulation::find_centres() {
  centres_from_faces(grid_, disturbance_, centres_);
  if (!surroundings_.wind()[0].empty()) solve::add(centres_, 1, surroundings_.wind_centres());
}

void Simulation::take_steps(const SmokeSettings& settings, const BakeContext& context, double speed,
                            FunctionRef<void(double, float)> move_air) {
  const Domain& domain = surroundings_.domain();
  const int count = stage.steps_for(speed, frame - 1);
  const float step = 1 / float(count);
  const auto kept = [&](double rate) { return float(maths::exp(-rate / stage.fps / count)); };
  for (int n = 0; n < count; ++n) {
    const double share = double(n) / count;
    sources_.move_to(settings.sources, stage.time_of(frame - 1, share), context);
    sources_.emit(domain, smoke.density, smoke.temperature);
    advection_.follow(centres_, step);
    advection_.carry(domain, smoke.density, kept(settings.dissipation));
    advection_.carry(domain, smoke.temperature, kept(settings.cooling));
    move_air(share, step);
  }
}

Push Simulation::push_for(const SmokeSettings& settings, const BakeContext& context, double share,
                          double step) {
  const double seconds = step / stage.fps;
  const Vec3 gain = stage.cells_a_frame() * seconds;  // for a metre a second squared
  Push push{.lift = along_grid({0, settings.buoyancy, 0}, stage.layout) * gain,
            .turbulence = gain * settings.turbulence,
            .confinement = settings.vorticity * seconds};
  if (settings.turbulence > 0) {
    const double elapsed = (frame - 1 + stage.warmup + share) / stage.fps;
    push.stirring =
        turbulence_.at(elapsed, settings.eddy_size.value_or(source_width_), settings.seed, context);
  }
  return push;
}

int Simulation::project(double tolerance) {
  const Domain& domain = surroundings_.domain();
  const Velocity& wind = surroundings_.wind();
  if (!projection_ || !projection_->suits(domain)) projection_.emplace(domain);
  if (!wind[0].empty()) solve::add(disturbance_, 1, wind);
  if (frame > -stage.warmup) sources_.blow(domain, disturbance_);
  const int count = projection_->project(domain, disturbance_, pressure_, tolerance);
  if (!wind[0].empty()) solve::add(disturbance_, -1, wind);
  return count;
}

}  // namespace fieldbake::fluid

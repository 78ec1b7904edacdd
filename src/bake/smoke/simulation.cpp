#include "bake/smoke/simulation.h"

#include "simd/maths.h"
#include "solve/faces.h"

namespace fieldbake::fluid {
namespace {

/// What one step leaves of the divergence is taken up by the next.
constexpr double kStepTolerance = 1e-2, kStartTolerance = 1e-4;

}  // namespace

Simulation::Simulation(Setup fixed, History& history)
    : setup(std::move(fixed)),
      grid_(setup.layout),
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
  frame = -setup.warmup;
  update_boundaries(history, [&](const SmokeSettings& settings, const BakeContext&) {
    if (!settings.wind) return;
    find_centres();
    setup.check_speed(peak_speed(), frame);
    project(kStartTolerance);
    pressure_ = grid_.zeros();
  });
}

void Simulation::advance(History& history, Progress progress) {
  ++frame;
  update_boundaries(history, [&](const SmokeSettings& settings, const BakeContext& context) {
    const Domain& domain = boundaries_.domain();
    find_centres();
    const double forced = std::max(speed_from_sources(settings, setup, setup.time_of(frame - 1, 0)),
                                   speed_from_sources(settings, setup, setup.time_of(frame - 1, 1)));
    const double speed = std::max(peak_speed(), boundaries_.held_speed());
    take_steps(settings, context, speed + forced, progress, [&](const Step& step) {
      advection_.advect(domain, disturbance_);
      domain.let_through(disturbance_, centres_, step.length, {});
      if (settings.vorticity > 0) find_centres();
      forces_.apply(impulses_for(settings, context, step), domain, smoke.density, smoke.temperature, centres_,
                    disturbance_);
      iterations += project(kStepTolerance);
      ++steps;
      if (!step.is_last) find_centres();
    });
  });
}

void Simulation::replay(const Grid& velocity, History& history, Progress progress) {
  ++frame;
  update_boundaries(history, [&](const SmokeSettings& settings, const BakeContext& context) {
    centres_ = sample_vectors(velocity, setup.layout, setup.cells_a_frame());
    take_steps(settings, context, peak_speed(), progress, [](const Step&) {});
  });
}

StateArrays Simulation::state() {
  return StateArrays(smoke.density, smoke.temperature, disturbance_[0], disturbance_[1], disturbance_[2],
                     pressure_);
}

Grid Simulation::velocity(History& history) {
  update_boundaries(history, [&](const SmokeSettings&, const BakeContext&) { find_centres(); });
  setup.check_speed(peak_speed(), frame);
  return vector_grid(centres_, boundaries_.marks(), setup.layout, Vec3::all(1) / setup.cells_a_frame());
}

void Simulation::update_boundaries(History& history, Visit visit) {
  const int inputs = setup.inputs_of(frame);
  history.visit(inputs, [&](const Bake& bake, const BakeContext& context) {
    if (Setup(bake, context).key() != setup.key()) {
      throw bad_input(setup.location, "the 'bounds', 'warmup' and 'loop' of smoke cannot be animated");
    }
    boundaries_.move_to(inputs, smoke_settings(bake), context, history);
    visit(smoke_settings(bake), context);
  });
}

void Simulation::find_centres() {
  centres_from_faces(grid_, disturbance_, centres_);
  if (boundaries_.has_wind()) solve::add(centres_, 1, boundaries_.wind_centres());
}

double Simulation::peak_speed() const { return solve::peak_speed(boundaries_.domain(), centres_); }

void Simulation::take_steps(const SmokeSettings& settings, const BakeContext& context, double speed,
                            Progress progress, FunctionRef<void(const Step&)> move_air) {
  const Domain& domain = boundaries_.domain();
  const int count = setup.steps_for(speed, frame - 1);
  const auto kept = [&](double rate) { return float(maths::exp(-rate / setup.fps / count)); };
  for (int n = 0; n < count; ++n) {
    const Step step{.start = double(n) / count, .length = 1 / float(count), .is_last = n + 1 == count};
    sources_.move_to(settings.sources, setup.time_of(frame - 1, step.start), context);
    sources_.emit(domain, smoke.density, smoke.temperature);
    advection_.trace(centres_, step.length);
    advection_.advect(domain, smoke.density, kept(settings.dissipation));
    advection_.advect(domain, smoke.temperature, kept(settings.cooling));
    move_air(step);
    progress.advance(step.length);
  }
}

Impulses Simulation::impulses_for(const SmokeSettings& settings, const BakeContext& context,
                                  const Step& step) {
  const double seconds = step.length / setup.fps;
  const Vec3 gain = setup.cells_a_frame() * seconds;  // for a metre a second squared
  Impulses impulses{.lift = setup.layout.along_grid({0, settings.buoyancy, 0}) * gain,
                    .turbulence = gain * settings.turbulence,
                    .confinement = settings.vorticity * seconds};
  if (settings.turbulence > 0) {
    const double elapsed = (frame - 1 + setup.warmup + step.start) / setup.fps;
    impulses.stirring =
        turbulence_.at(elapsed, settings.eddy_size.value_or(source_width_), settings.seed, context);
  }
  return impulses;
}

int Simulation::project(double tolerance) {
  const Domain& domain = boundaries_.domain();
  if (!projection_ || !projection_->suits(domain)) projection_.emplace(domain);
  if (boundaries_.has_wind()) solve::add(disturbance_, 1, boundaries_.wind());
  if (frame > -setup.warmup) sources_.blow(domain, disturbance_);
  const int count = projection_->project(domain, disturbance_, pressure_, tolerance);
  if (boundaries_.has_wind()) solve::add(disturbance_, -1, boundaries_.wind());
  return count;
}

}  // namespace fieldbake::fluid

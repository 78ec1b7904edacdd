// Smoke that repeats exactly. Forces that repeat do not make it so, and fading one run into another leaves
// ghosts. So the velocity is recorded and faded into its own start, and the smoke is carried round that until
// it settles.
#pragma once

#include "bake/smoke/simulation.h"

namespace fieldbake::fluid {

struct SmokeFrame {
  Grid density, temperature, velocity;

  StateArrays arrays() { return StateArrays(density.values, temperature.values, velocity.values); }
};

/// In frames simulated.
double loop_work(const Setup& setup);

/// Each frame of the loop, from a simulation that has not started.
std::vector<SmokeFrame> make_loop(Simulation& simulation, History& history, Progress progress);

}  // namespace fieldbake::fluid

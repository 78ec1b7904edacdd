// Smoke, carried from frame to frame. Each step raises the sources' cells, advects, adds forces and projects.
#pragma once

#include "bake/smoke/boundaries.h"
#include "bake/smoke/forces.h"
#include "bake/smoke/sources.h"
#include "bake/states.h"
#include "solve/advection.h"
#include "solve/projection.h"

namespace fieldbake::fluid {

/// What the air carries.
struct Smoke {
  Vector density, temperature;
};

/// All that a frame passes to the next is in `state`; the rest is working space, or follows from the inputs.
class Simulation {
 public:
  /// It is at no frame until it starts, or its state is loaded.
  Simulation(Setup setup, History& history);
  Simulation(const Simulation&) = delete;

  /// Goes to the first frame of the warm-up, where the air is clear and moves only with the wind.
  void start(History& history);
  void advance(History& history, Progress progress);
  /// Carries the smoke on to the next frame through this velocity, and leaves the air's own as it is.
  void replay(const Grid& velocity, History& history, Progress progress);

  StateArrays state();
  /// In metres a second. Throws bad_input if it has run away.
  Grid velocity(History& history);

  const Setup setup;
  int frame = 0;
  Smoke smoke;
  int64_t steps = 0, iterations = 0;  ///< of the work so far

 private:
  using Visit = FunctionRef<void(const SmokeSettings&, const BakeContext&)>;

  /// A part of the way from one frame to the next.
  struct Step {
    double start;  ///< in frames, like the length
    float length;
    bool is_last;
  };

  /// Brings the boundaries to the present frame, and shows its settings.
  void update_boundaries(History& history, Visit visit);
  void find_centres();
  /// Of the centres as they were last found, in cells a frame.
  double peak_speed() const;
  /// Splits the way to the present frame into steps. Each advects the smoke, and then calls `move_air`.
  void take_steps(const SmokeSettings& settings, const BakeContext& context, double speed, Progress progress,
                  FunctionRef<void(const Step&)> move_air);
  Impulses impulses_for(const SmokeSettings& settings, const BakeContext& context, const Step& step);
  /// Returns the iterations.
  int project(double tolerance);

  MacGrid grid_;
  /// The velocity less the wind's. Only this part is advected, so the wind keeps its own eddies and shear.
  Velocity disturbance_;
  Vector pressure_;

  Velocity centres_;  ///< of the whole velocity
  double source_width_ = 0;
  Boundaries boundaries_{setup};
  Sources sources_{setup};
  Turbulence turbulence_{setup};
  solve::Advection advection_{grid_, solve::Order::kSecond};
  Forces forces_{grid_};
  std::optional<solve::Projection> projection_;
};

}  // namespace fieldbake::fluid

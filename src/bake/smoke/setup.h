// What stays the same through a whole simulation of smoke: its cells and its clock.
//
// Frames here count from 0 at time 0, and are negative in the warm-up. Smoke is solved in cells and frames.
#pragma once

#include "bake/fluid/grids.h"
#include "bake/smoke/settings.h"

namespace fieldbake::fluid {

struct Setup {
  GridLayout layout;  ///< of one channel
  double fps;
  int warmup, loop;  ///< in frames; `loop` is 0 if there is none
  SourceLocation location;

  /// Throws bad_input.
  Setup(const Bake& bake, const BakeContext& context);

  /// The one to show at `time`, within the loop if there is one. Throws bad_input if it is too far off.
  int frame_at(double time) const;
  /// The frame whose settings, objects and bakes `frame` uses. The warm-up has those of time 0, unless it
  /// loops.
  int inputs_of(int frame) const { return loop > 0 ? phase_of(frame) : std::max(frame, 0); }
  /// When animated sources are read, `share` of the way from `frame` to the next.
  double time_of(int frame, double share) const {
    return ((loop > 0 ? phase_of(frame) : frame) + share) / fps;
  }

  /// Cells a frame along each axis, for a metre a second.
  Vec3 cells_a_frame() const { return Vec3::all(1 / fps) / layout.cell_size(); }
  /// Throws bad_input if this many cells a frame would take absurdly many steps.
  void check_speed(double speed, int frame) const;
  /// How many steps a frame needs at that speed, which it checks.
  int steps_for(double speed, int frame) const;

  Digest key() const;

 private:
  int phase_of(int frame) const { return (frame % loop + loop) % loop; }
};

}  // namespace fieldbake::fluid

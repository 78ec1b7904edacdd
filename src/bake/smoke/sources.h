// The sources of smoke, on its cells.
#pragma once

#include "bake/smoke/setup.h"

namespace fieldbake::fluid {

class Sources {
 public:
  explicit Sources(const Setup& setup) : setup_(setup), grid_(setup.layout) {}

  /// Reads the sources at `time`. Only the cells of those that have changed are found again.
  void move_to(const Table<SmokeSource>& settings, double time, const BakeContext& context);

  void emit(const Domain& domain, Vector& density, Vector& temperature) const;
  void blow(const Domain& domain, Velocity& velocity) const;

  /// In metres: of the ball or disc that is as large as the largest source.
  double widest() const;

 private:
  struct Placed {
    Digest key;
    std::vector<int> cells;
    float density, temperature;
    std::optional<Vec3> velocity;
  };

  const Setup& setup_;
  MacGrid grid_;
  std::vector<Placed> placed_;
};

/// In cells a frame: the most that the sources blow at, at `time`, plus what their heat may add in one frame.
/// Throws bad_input if a velocity does not suit the grid.
double speed_from_sources(const SmokeSettings& smoke, const Setup& setup, double time);

}  // namespace fieldbake::fluid

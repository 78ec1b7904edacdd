// The walls, borders and wind that smoke meets in one frame.
#pragma once

#include "bake/smoke/setup.h"

namespace fieldbake::fluid {

/// What it holds depends on the frame alone; what has not changed since the last one is kept.
class Boundaries {
 public:
  explicit Boundaries(const Setup& setup) : setup_(setup), grid_(setup.layout) {}

  /// `smoke` and `context` are those of the frame `inputs`.
  void move_to(int inputs, const SmokeSettings& smoke, const BakeContext& context, History& history);

  const Marks& marks() const { return marks_; }
  const Domain& domain() const { return *domain_; }
  bool has_wind() const { return !wind_[0].empty(); }
  /// On the faces, and the means of those at the centres.
  const Velocity& wind() const { return wind_; }
  const Velocity& wind_centres() const { return wind_centres_; }
  /// Of the borders and walls, in cells a frame.
  double held_speed() const;

 private:
  /// Each returns whether there is a change.
  bool find_walls(const SmokeSettings& smoke, const BakeContext& context);
  bool find_wind(int inputs, const SmokeSettings& smoke, const BakeContext& context, History& history);
  void build_domain(const SmokeSettings& smoke);
  /// From where the walls are that many `frames` later.
  void hold_wall_speeds(int inputs, int frames, const SmokeSettings& smoke, const BakeContext& context,
                        History& history);

  const Setup& setup_;
  MacGrid grid_;
  Digest walls_key_, wind_key_;
  Marks marks_;
  Velocity wind_, wind_centres_;
  std::optional<Domain> domain_;
  size_t held_by_border_ = 0;  ///< of the domain's held faces; those of moving walls follow
};

}  // namespace fieldbake::fluid

// The walls, borders and wind that smoke meets in one frame.
#pragma once

#include "bake/smoke/stage.h"

namespace fieldbake::fluid {

/// What it holds depends on the frame alone; what has not changed since the last one is kept.
class Surroundings {
 public:
  explicit Surroundings(const Stage& stage) : stage_(stage), grid_(stage.layout) {}

  /// `smoke` and `context` are those of the frame `inputs`.
  void move_to(int inputs, const SmokeSettings& smoke, const BakeContext& context, History& history);

  const Marks& marks() const { return marks_; }
  const Domain& domain() const { return *domain_; }
  /// On the faces, and the means of those at the centres. Both are empty if there is no wind.
  const Velocity& wind() const { return wind_; }
  const Velocity& wind_centres() const { return wind_centres_; }
  /// Of the borders and walls, in cells a frame.
  double held_speed() const;

 private:
  /// Each returns whether there is a change.
  bool find_walls(const SmokeSettings& smoke, const BakeContext& context);
  bool find_wind(int inputs, const SmokeSettings& smoke, const BakeContext& context, History& history);
  void lay_domain(const SmokeSettings& smoke);
  void move_walls(int inputs, const SmokeSettings& smoke, const BakeContext& context, History& history);

  const Stage& stage_;
  MacGrid grid_;
  Digest walls_key_, wind_key_;
  Marks marks_;
  Velocity wind_, wind_centres_;
  std::optional<Domain> domain_;
  size_t held_by_border_ = 0;  ///< of the domain's held faces; those of moving walls follow
};

}  // namespace fieldbake::fluid

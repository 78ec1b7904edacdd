// Rays in flight, one in each lane, and the kernel that moves them on.
#pragma once

#include "field/field_table.h"
#include "simd/instruction_set.h"

namespace fieldbake {

/// How a lane stands; a float, as all lane data is.
struct LaneState {
  static constexpr float kIdle = 0, kFlying = 1;
  static constexpr float kLeftFields = 2;  ///< no field lies ahead, within reach
  static constexpr float kReachedEnd = 3, kAbsorbed = 4, kOutOfSteps = 5;
};

struct alignas(64) Packet {
  using Row = std::array<float, kMostLanes>;
  using Rows = std::array<Row, 3>;

  Row state;
  Rows position, position_rest;  ///< each vector is the sum of its two parts
  Rows direction, direction_rest;
  Row length, reach;  ///< arc length so far, and at most
  Row step;           ///< the next one to try
  Row steps;
  Row clear_until;  ///< the length up to which the caller need not see the lane's steps

  /// The last step, for the lanes that `advance` reports as moved. From its start, it is the curve
  /// scale x t (c0 + c1 t + ... + c4 t^4), for t from 0 to `share`.
  struct Step {
    Rows start, start_rest, end, end_rest;
    std::array<Rows, 5> coefficients;
    Row scale, share, start_length;
  } last;
};

struct StepLimits {
  float error;     ///< radians in one step, by the estimate
  float boldness;  ///< the share of its distance from a field's centre that a step may cover
  float most_steps;
};

/// Bit i stands for lane i.
struct LaneEvents {
  uint32_t moved;  ///< past `clear_until`, by the step in `last`
  uint32_t ended;
};

/// How many of a packet's lanes the active instruction set uses.
int lane_count();

/// Steps all flying lanes, until one moves past its `clear_until` or no more than `fewest` still fly.
/// No lane's path depends on what the others hold. `scratch` is as field_table.h says.
LaneEvents advance(const FieldTable& fields, const StepLimits& limits, int fewest, Packet& packet,
                   void* scratch);

}  // namespace fieldbake

// Where a fluid may go: which cells it fills, which faces it crosses, and what the other faces hold.
#pragma once

#include <optional>

#include "solve/mac_grid.h"

namespace fieldbake::solve {

/// What stands in each cell, as bits.
using Marks = Buffer<uint8_t>;

namespace mark {
/// A surface passes between the cell and the one before it.
constexpr uint8_t cut(int axis) { return uint8_t(1 << axis); }
inline constexpr uint8_t kSolid = 8;
inline constexpr uint8_t kInlet = 16;   ///< closed like a solid, but no wall
inline constexpr uint8_t kOutlet = 32;  ///< at zero pressure
}  // namespace mark

/// What the kernels know of each cell, as bits. A face is open if the pressure sets its velocity.
namespace flag {
constexpr uint16_t low_open(int axis) { return uint16_t(1 << axis); }
constexpr uint16_t high_open(int axis) { return uint16_t(8 << axis); }
inline constexpr uint16_t kFluid = 64;
inline constexpr uint16_t kNearWall = 128;  ///< within kWallReach cells of a solid or a cut
inline constexpr uint16_t kDeep = 256;      ///< at least two cells from every border
}  // namespace flag

inline constexpr int kWallReach = 3;

struct Domain {
  struct HeldFace {
    int axis, face;
    float velocity;
  };

  MacGrid grid;
  Buffer<uint16_t> flags;
  /// Closed faces that are not at rest.
  std::vector<HeldFace> held;
  /// The border's faces that are open or held in motion.
  std::vector<BorderFace> passages;
  std::array<std::array<bool, 2>, 3> has_passage{};  ///< by axis, the low border and then the high one
  /// The cells of each body of fluid that has no open border and no outlet.
  std::vector<std::vector<int>> sealed;

  /// `border` gives the velocity that a face of the border holds, or none to leave it open, at zero pressure.
  /// It is not asked about faces that a wall closes, nor if the grid wraps.
  Domain(const MacGrid& cells, const Marks& marks,
         FunctionRef<std::optional<float>(const BorderFace&)> border);

  bool is_fluid(int at) const { return (flags[at] & flag::kFluid) != 0; }
  bool is_open(int axis, int face) const { return (flags[face] & flag::low_open(axis)) != 0; }

  /// Gives every closed face the velocity that it holds.
  void constrain(Velocity& velocity) const;

  /// After a step of advection: open faces of the border take the velocity of the next face in, and what has
  /// just entered is slowed towards `ambient`. Otherwise a draught feeds on itself and runs away.
  void let_through(Velocity& velocity, const Velocity& centres, float step, Vec3 ambient) const;
};

}  // namespace fieldbake::solve

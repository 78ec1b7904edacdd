// Fields as the lane kernels read them: flat records of floats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/narrow.h"

namespace fieldbake {

/// A number at each local point, which grows outward. Where it passes certain values, a field has an edge.
enum class Level : uint8_t {
  kSphere,       ///< r^2
  kBoxDistance,  ///< from a box; negative inside
  kUnitCube,     ///< 1 on the cube from -1 to 1
  kUnitRod,      ///< 1 on the cylinder about z that fills that cube
  kX,
  kY,
  kZ
};

/// A range of levels, above `low` and up to `high`, within which the force is smooth.
struct Band {
  float low, high;
  float offset, gain;  ///< for the field's law to read
};

/// Holds a field, or a branch of the tree of fields.
struct Ball {
  Float3 centre;
  float radius;
};

struct FieldRecord {
  /// Its centre is the local origin, to which `centre_rest` adds the digits that a float lacks.
  Ball ball;
  Float3 centre_rest;
  /// A sphere under a uniform scale has the world's axes and units, and needs neither matrix.
  bool is_round;
  /// It is round, and pulls only along its radius. Rays in it and in no other field keep to one plane.
  bool is_central;
  bool is_lone;  ///< central, and near no other field
  Float3x3 local_from_world;
  Float3x3 world_from_local_force;
  /// Takes the field into the unit ball if it is a sphere, and otherwise into the cube from -1 to 1.
  Float3x3 unit_from_world;

  Level outline;
  float outer;      ///< the level at which the field ends
  float absorbing;  ///< the level at and under which a ray is absorbed
  bool refracts;    ///< whether the index jumps at the outline
  Level banding;    ///< what the bands are ranges of
  uint32_t first_band, band_count;
  /// A step ends past an edge at level e by this share of |e|, plus `slack`, so that rounding cannot undo it.
  float slack_share, slack;
  float least_reach;  ///< in local units: no step is cut shorter than this on nearing the centre
  float ease;         ///< over 1 where the field is weak, and steps may be longer
  float strictness;   ///< over 1 where the error estimate is too hopeful, or errors grow afterwards
  bool is_lens;       ///< whether rays may run along the inside of its rim
  Float3 divisions;   ///< if not 0, no step crosses more than one of this many cells on each axis
  Float3 half;        ///< of the box, for Level::kBoxDistance

  uint8_t type;                              ///< its number in field/types.inl
  alignas(8) std::array<std::byte, 48> law;  ///< that type's Law
};

struct FieldNode {
  Ball ball;
  uint32_t first, count;  ///< as in Bvh::Node
  int axis;
};

/// A kernel needs this much working memory for each field, aligned as a Buffer is.
inline constexpr size_t kScratchBytesAField = 1408;

/// Up to this many fields are quicker to go through than a tree of them.
inline constexpr uint32_t kFlatList = 16;

/// The balls of so few fields, by component: x, y, z and the radius.
using FlatBalls = std::array<std::array<float, kFlatList>, 4>;

struct FieldTable {
  const FieldRecord* fields;
  const Band* bands;
  const FieldNode* nodes;
  const uint32_t* items;
  const FlatBalls* flat_balls;
  uint32_t field_count;
  float finest;             ///< the least radius of a field, or mass of a black hole
  bool is_forward = false;  ///< whether rays go the way that light does; those from the eye retrace it
};

}  // namespace fieldbake

// One local cloud, a shape or a baked grid, as a flat record.
#pragma once

#include "fog/empty_space.h"
#include "fog/settings.h"
#include "material/baked_color.h"
#include "schema/assets.h"

namespace fieldbake {

/// Takes a volume's own coordinates to a grid's cells.
struct CellMap {
  Float3x3 matrix{};
  Float3 offset{};

  /// `origin` is that of the own coordinates, in the local ones.
  static CellMap onto(const GridLayout& layout, Vec3 origin);
};

struct VolumeTint {
  Float3 factor{};  ///< multiplies the bake's colours, or is the colour if there is none
  std::optional<BakedColors> baked;
  CellMap cells;
};

/// Its own coordinates are the local ones, counted from the middle of the part that is not empty.
struct Volume {
  size_t number = 0;  ///< among the scene's
  SplitPoint centre;
  Vec3 local_centre;
  float radius = -1;  ///< of a ball in the world that holds that part; negative if there is none
  Float3x3 own_from_world{};
  Mat3 world_from_own;
  Float3 half{};  ///< of that part
  bool is_sphere;

  float density;
  float peak;     ///< the most extinction anywhere in it
  GridView grid;  ///< scales the density, if it has values
  CellMap cells;
  EmptySpace empty_space;
  Float3 low{}, high{};  ///< the faces that the density fades in from
  float fade_rate;       ///< 0 if it does not
  bool has_hard_edge;    ///< whether a ray may meet some density as soon as it enters

  VolumeTint albedo, emission;
  Float3 steps_a_unit{};  ///< along each axis, to follow its changes; 0 if it is even

  /// The assets must outlive this.
  Volume(const VolumeSettings& settings, const Assets& assets);

  bool glows() const { return emission.factor != Float3{}; }
};

}  // namespace fieldbake

// Values and colours from a bake, as lane kernels read them: for textures and for volumes.
#pragma once

#include "core/color.h"
#include "core/grid.h"
#include "core/narrow.h"
#include "core/ramp.h"

namespace fieldbake {

/// A grid that is read at coordinates in cells, from the corner of its bounds.
struct GridView {
  const float* values = nullptr;
  std::array<int32_t, 3> size{};
  int32_t channels = 0;
  bool tiles = false;

  static GridView of(const Grid& grid);
};

/// Takes offsets in the space that a grid lies in to offsets in its cells.
Mat3 cells_from_space(const GridLayout& layout);
/// The corner of its bounds, in that space.
Vec3 corner_of(const GridLayout& layout);

struct BakedColors {
  GridView grid;
  /// Colours by the value, or by a vector's length. With none, the channels are the colour.
  std::vector<Quad> ramp;
  bool is_even = false;  ///< whether the ramp's values are evenly spaced, so that it is read as a table

  BakedColors() = default;
  BakedColors(const Grid& bake, const Ramp<Color>& colors);
  /// A black body whose temperature is linear in the value, and whose luminance is 1 at the value 1.
  static BakedColors black_body(const Grid& bake, double kelvin_at_0, double kelvin_at_1);

  /// Roughly, over the whole grid.
  double mean_luminance() const;
};

}  // namespace fieldbake

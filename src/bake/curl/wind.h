// A curl bake at one time: its noise, and all that shapes the potential.
//
// 2D is 3D with the potential (0, 0, P) and no slope along z.
#pragma once

#include "bake/curl/flow.h"
#include "bake/curl/settings.h"
#include "bake/noise/block.h"
#include "bake/noise/fractal.h"

namespace fieldbake {

struct Wind {
  Wind(const CurlSettings& curl, const Bake& bake, const BakeContext& context);

  GridLayout layout;           ///< of the velocity
  std::vector<Fractal> noise;  ///< for the components of the potential, from `first_component` on
  const Grid* modulator;
  Obstacles obstacles;
  Flow flow;

  int first_component() const { return layout.dimensions == 3 ? 0 : 2; }
  bool is_shaped() const { return modulator || !obstacles.all().empty(); }
  /// The modulator's value at a cell centre, which may be one past the bounds.
  double strength(Vec3 p) const;
  /// The potential, less that of the constant flow, given its modulated noise.
  Vec3 shape(Vec3 p, Vec3 modulated, const Contacts& contacts) const {
    return obstacles.steer(modulated, contacts) + flow.detour(p, contacts);
  }
};

GridLayout wind_layout(const CurlSettings& curl, const Bake& bake);

/// A block's cell centres, with a margin along each of the grid's axes.
struct Centres {
  Centres(const Block& block, const GridLayout& layout, int margin);

  Vec3 corner;
  std::vector<double> xs, ys, zs;  ///< from the corner

  Vec3 at(size_t i, size_t j, size_t k) const { return corner + Vec3{xs[i], ys[j], zs[k]}; }
  Box box() const;
};

/// Takes the vectors of a block's row; j and k count within the block.
using RowVisitor = FunctionRef<void(int j, int k, std::span<const Vec3> row)>;

/// The curl, from the slopes of the potential along x, y and z.
inline Vec3 curl_of(const std::array<Vec3, 3>& by) {
  return {by[1].z - by[2].y, by[2].x - by[0].z, by[0].y - by[1].x};
}

}  // namespace fieldbake

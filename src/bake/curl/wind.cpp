#include "bake/curl/wind.h"

#include "bake/common.h"

namespace fieldbake {
namespace {

/// Far enough apart, and off the lattice, that the three potentials are unrelated.
constexpr std::array kPotentialShifts{0.0, 31.34, 47.72};

}  // namespace

GridLayout wind_layout(const CurlSettings& curl, const Bake& bake) {
  GridLayout layout = layout_of(bake, 1);
  layout.tiles = curl.noise.tile;
  return layout.with_channels(layout.dimensions);
}

Wind::Wind(const CurlSettings& curl, const Bake& bake, const BakeContext& context)
    : layout(wind_layout(curl, bake)),
      modulator(bake.modulate ? &context.grid(*bake.modulate) : nullptr),
      obstacles(curl, layout, context),
      flow(curl.flow ? curl.flow->values : Vec3{}, obstacles, layout) {
  for (const double shift : std::span(kPotentialShifts).first(3 - first_component())) {
    noise.push_back(fractal_of(curl.noise, layout, context.time(), shift));
  }
}

double Wind::strength(Vec3 p) const {
  if (!modulator) return 1;
  const GridLayout& other = modulator->layout;
  // A modulator that ends where this grid does would drop to 0 there, and the drop would be wind.
  if (!layout.bounds.contains(p) && !other.tiles &&
      !other.bounds.contains(other.grid_from_world(layout.world_from_grid(p)))) {
    const Vec3 half_cell = layout.cell_size() / 2;
    p = min(max(p, layout.bounds.min + half_cell), layout.bounds.max - half_cell);
  }
  return sample_world(*modulator, layout.world_from_grid(p))[0];
}

Centres::Centres(const Block& block, const GridLayout& layout, int margin)
    : corner(layout.bounds.min),
      xs(block.centres(layout, 0, margin)),
      ys(block.centres(layout, 1, margin)),
      zs(block.centres(layout, 2, layout.dimensions == 3 ? margin : 0)) {}

Box Centres::box() const {
  const auto x = std::ranges::minmax(xs), y = std::ranges::minmax(ys), z = std::ranges::minmax(zs);
  return {corner + Vec3{x.min, y.min, z.min}, corner + Vec3{x.max, y.max, z.max}};
}

}  // namespace fieldbake

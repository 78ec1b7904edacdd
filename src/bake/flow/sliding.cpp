#include "bake/flow/sliding.h"

#include "bake/fluid/walls.h"
#include "core/parallel.h"

namespace fieldbake::fluid {
namespace {

/// In cells: all of the part into a wall goes within the first distance, and none past the second.
constexpr double kAllWithin = 1.5, kNonePast = 2.5;

/// The normal is a weighted mean over the painted cells around, which smooths their staircase.
Nearest nearest_painted(Cell cell, const Marks& marks, const MacGrid& grid, Vec3 h) {
  constexpr int kReach = solve::kWallReach;
  Nearest near{kInfinity, {}};
  for (int j = -kReach; j <= kReach; ++j) {
    for (int i = -kReach; i <= kReach; ++i) {
      // A bank goes straight on past the border.
      const Cell other{std::clamp(cell[0] + i, 0, grid.size[0] - 1),
                       std::clamp(cell[1] + j, 0, grid.size[1] - 1), 0};
      if (!(marks[grid.index(other)] & kPainted)) continue;
      const Vec3 away = Vec3{double(-i), double(-j), 0} * grid.sides;
      near.normal += away / square(dot(away, away));
      near.distance =
          std::min(near.distance, length(max(Vec3{std::abs(i) - 0.5, std::abs(j) - 0.5, 0}, {}) * h));
    }
  }
  // Midway between two banks the sum is rounding alone.
  return {near.distance, length(near.normal) > 1e-9 ? normalize(near.normal) : Vec3{}};
}

}  // namespace

Sliding::Sliding(const std::vector<Region>& walls, const FlowDomain& domain, const GridLayout& layout,
                 const BakeContext& context)
    : rows_(domain.grid.rows()) {
  const MacGrid& grid = domain.grid;
  const Vec3 h = layout.cell_size() * Vec3{1, 1, grid.dimensions == 3 ? 1.0 : 0.0};
  std::vector<Surface> surfaces;
  for (const Region& wall : walls) {
    if (std::optional<Surface> surface = surface_of(wall, layout, context)) {
      surfaces.push_back(std::move(*surface));
    }
  }
  const bool has_mask = surfaces.size() < walls.size();

  grid.for_each_cell([&](Cell cell, int at) {
    if (!domain.is_fluid(at) || !(domain.flags[at] & solve::flag::kNearWall)) return;
    const Vec3 p = layout.centre(cell[0], cell[1], cell[2]);
    std::vector<Nearest> nears;
    if (has_mask) nears.push_back(nearest_painted(cell, domain.walls, grid, h));
    for (const Surface& surface : surfaces) {
      if (distance(surface.bounds, p) > kNonePast * largest(h)) continue;
      const Nearest near = surface.nearest(p);
      nears.push_back({std::abs(near.distance), near.distance < 0 ? -near.normal : near.normal});
    }
    std::ranges::stable_sort(nears, std::greater(), &Nearest::distance);
    for (const Nearest& near : nears) {
      const double side = length(near.normal * h);
      if (!(near.distance < kNonePast * side)) continue;
      // Where two walls meet flush, the further one's edge is in nothing's way.
      const double height = nears.back().distance - near.distance * dot(near.normal, nears.back().normal);
      if (&near != &nears.back() && height < 0.01 * side) continue;
      const double share = std::min((kNonePast - near.distance / side) / (kNonePast - kAllWithin), 1.0);
      rows_[size_t(cell[2]) * grid.size[1] + cell[1]].push_back({cell[0], float(share), near.normal});
    }
  });
}

void Sliding::apply(Grid& velocity) const {
  const int axes = velocity.layout.channels;
  parallel_for(rows_.size(), 256, [&](size_t first, size_t last) {
    for (size_t row = first; row < last; ++row) {
      for (const auto& [x, share, normal] : rows_[row]) {
        float* vector = &velocity.values[(row * velocity.layout.size[0] + x) * axes];
        const double inward = std::max(-dot(normal, {vector[0], vector[1], axes == 3 ? vector[2] : 0}), 0.0);
        for (int axis = 0; axis < axes; ++axis) vector[axis] += float(normal[axis] * inward * share);
      }
    }
  });
}

}  // namespace fieldbake::fluid

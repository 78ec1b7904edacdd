#include "bake/coverage.h"

#include <fmt/core.h>

namespace fieldbake {
namespace {

std::string describe_extent(const GridLayout& layout) {
  const auto corner = [&](Vec3 p) {
    return layout.dimensions == 2 ? fmt::format("[{:g}, {:g}]", p.x, p.y)
                                  : fmt::format("[{:g}, {:g}, {:g}]", p.x, p.y, p.z);
  };
  return corner(layout.bounds.min) + " to " + corner(layout.bounds.max);
}

std::optional<std::string> shortfall(const GridLayout& source, const GridLayout& layout) {
  if (source.dimensions == 2 && layout.dimensions == 2 && source.plane != layout.plane) {
    const auto plane = [](const GridLayout& grid) { return words(grid.plane)[size_t(grid.plane)]; };
    return fmt::format("has 'plane: {}' and this grid 'plane: {}', so only one line of it is read",
                       plane(source), plane(layout));
  }
  if (source.tiles) return std::nullopt;

  const auto in_source = [&](Vec3 p) { return source.grid_from_world(layout.world_from_grid(p)); };
  const Vec3 first = in_source(layout.centre(0, 0, 0));
  const Vec3 last = in_source(layout.centre(layout.size[0] - 1, layout.size[1] - 1, layout.size[2] - 1));
  bool misses_all = false, misses_some = false;
  for (int axis = 0; axis < source.dimensions; ++axis) {
    const double low = source.bounds.min[axis], high = source.bounds.max[axis];
    misses_all = misses_all || last[axis] < low || first[axis] > high;
    misses_some = misses_some || first[axis] < low || last[axis] > high;
  }
  if (misses_all) {
    return fmt::format("runs from {}, and so covers no cell of this grid{}", describe_extent(source),
                       layout.dimensions < source.dimensions ? ", whose plane goes through the origin" : "");
  }
  // A bake that was given smaller bounds is meant to act on just a part.
  if (!misses_some || source.bounds != Box{{}, source.counts()}) return std::nullopt;
  return fmt::format("runs from {}, as a bake does without 'bounds', and so covers only a part of this grid",
                     describe_extent(source));
}

}  // namespace

void review_coverage(const BakeRef& source, const GridLayout& layout, const BakeContext& context) {
  if (const std::optional<std::string> fault = shortfall(context.layout(source), layout)) {
    context.warn(source.location, fmt::format("'{}' {}", source.text, *fault));
  }
}

void review_cut(const ObjectName& object, double share, const GridLayout& layout,
                const BakeContext& context) {
  constexpr int kSide = 12;
  const Solid& solid = context.solid(object);
  const int axis = layout.plane == Plane::kXz ? 1 : 2;
  if (layout.dimensions == 3 || !solid.model()) return;
  int touching = 0;
  for (int j = 0; j < kSide; ++j) {
    for (int i = 0; i < kSide; ++i) {
      const Vec3 p = layout.bounds.min + layout.bounds.size() * Vec3{i + 0.437, j + 0.561, 0} / kSide;
      const Nearest nearest = solid.nearest(layout.world_from_grid(p));
      if (std::abs(nearest.distance) < 1e-6 * layout.cell_size().x && std::abs(nearest.normal[axis]) > 0.999)
        ++touching;
    }
  }
  if (touching <= share * kSide * kSide) return;
  context.warn(
      object.location,
      fmt::format(
          "'{}' has a face in this 2D grid's plane, {} = 0; to cut it further up, give it a 'position' "
          "below that",
          object.text, axis == 1 ? "y" : "z"));
}

}  // namespace fieldbake

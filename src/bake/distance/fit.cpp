#include "bake/distance/fit.h"

#include <fmt/core.h>

#include "geometry/mesh_distances.h"

namespace fieldbake {
namespace {

/// A solid's own bounds are those of a turned box, which may be much too wide.
Box tight_bounds(const Solid& solid) {
  if (const std::optional<PlacedModel> placed = solid.model()) return exact_bounds(*placed);
  // From far along an axis, the nearest point is the outermost, to within the sag of that wide sphere.
  Box bounds = solid.bounds();
  const Vec3 centre = bounds.centre();
  const double size = length(bounds.size()), far = 1e7 * size, sag = square(size) / far;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 out;
    out[axis] = far;
    const auto reach = [&](Vec3 from) { return far - solid.nearest(from).distance + sag; };
    bounds.min[axis] = std::max(bounds.min[axis], centre[axis] - reach(centre - out));
    bounds.max[axis] = std::min(bounds.max[axis], centre[axis] + reach(centre + out));
  }
  return bounds;
}

Box bounds_of(const std::vector<ObjectName>& objects, const BakeContext& context) {
  Box all;
  for (const ObjectName& name : objects) {
    const Solid& solid = context.solid(name);
    if (solid.is_endless()) {
      throw bad_input(name.location,
                      fmt::format("'fit' cannot hold '{}', which is an endless plane; give it a "
                                  "'size', or give this bake 'bounds'",
                                  name.text));
    }
    all = merge(all, tight_bounds(solid));
  }
  return all;
}

}  // namespace

GridLayout fitted_layout(const std::vector<ObjectName>& objects, int margin, const Bake& bake,
                         const BakeContext& context) {
  const SourceLocation& location = bake.provenance.location;
  if (!bake.size) {
    throw bad_input(location, "'size' is required: the cells along the longest side, or along each");
  }
  const Tuple& size = *bake.size;
  const bool is_one_number = size.count == 1;
  GridLayout layout{.dimensions = !is_one_number ? size.count
                                  : bake.plane   ? 2
                                                 : 3,
                    .plane = bake.plane.value_or(Plane::kXz)};
  const Box world = bounds_of(objects, context);
  const Box held{layout.grid_from_world(world.min), layout.grid_from_world(world.max)};

  double cell = 0;
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    const double room = size[is_one_number ? 0 : axis] - 2.0 * margin;
    if (room < 1) {
      throw bad_input(location,
                      fmt::format("'fit: {}' leaves no cells for the objects: its margins count within "
                                  "'size', which must be over {}",
                                  margin, 2.0 * margin));
    }
    cell = std::max(cell, held.size()[axis] / room);
  }

  Vec3 counts = Vec3::all(1);
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    constexpr double kSlack = 1e-4;  // in cells, so that rounding in a model's floats adds none
    counts[axis] = is_one_number ? std::max(1.0, std::ceil(held.size()[axis] / cell - kSlack) + 2.0 * margin)
                                 : size[axis];
    layout.size[axis] = int(counts[axis]);
    layout.bounds.min[axis] = held.centre()[axis] - counts[axis] * cell / 2;
    layout.bounds.max[axis] = held.centre()[axis] + counts[axis] * cell / 2;
  }
  if (!(smallest(layout.bounds.size()) > 0)) {
    throw bad_input(location, "the objects have no extent along this grid's axes for 'fit' to fit");
  }
  if (const double cells = counts.x * counts.y * counts.z; cells > kMostCells) {
    throw bad_input(location, fmt::format("{:.0f} cells are over the limit of 2^31 for a grid", cells));
  }
  return layout;
}

}  // namespace fieldbake

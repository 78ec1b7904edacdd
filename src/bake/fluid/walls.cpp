#include "bake/fluid/walls.h"

#include "bake/scalar/region.h"
#include "core/bvh.h"
#include "core/parallel.h"
#include "geometry/distances.h"

namespace fieldbake::fluid {
namespace {

using solve::mark::cut, solve::mark::kSolid;

/// In cells. A wall that passes exactly through a centre cuts the faces on both sides, however it rounds.
constexpr double kSlack = 1e-4;

/// The cells whose centres are within two cells of a box, with the ghosts past the high borders.
struct CellsNear {
  Cell low{}, high{1, 1, 1};

  CellsNear(const Box& box, const GridLayout& layout) {
    const Vec3 from = (box.min - layout.bounds.min) / layout.cell_size();
    const Vec3 to = (box.max - layout.bounds.min) / layout.cell_size();
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      low[axis] = int(std::clamp(from[axis] - 2, 0.0, layout.size[axis] + 1.0));
      high[axis] = int(std::clamp(to[axis] + 3, double(low[axis]), layout.size[axis] + 1.0));
    }
  }

  size_t rows() const { return size_t(high[1] - low[1]) * (high[2] - low[2]); }

  /// Calls `visit(row, cell)`, on all cores.
  template <class Visit>
  void for_each(const Visit& visit) const {
    parallel_for(rows(), 16, [&](size_t first, size_t last) {
      const int height = high[1] - low[1];
      for (size_t row = first; row < last; ++row) {
        for (int i = low[0]; i < high[0]; ++i) {
          visit(row, Cell{i, low[1] + int(row % height), low[2] + int(row / height)});
        }
      }
    });
  }
};

void cut_faces(const Box& bounds, FunctionRef<bool(Vec3 from, Vec3 to)> meets, const GridLayout& layout,
               Marks& marks) {
  const MacGrid grid(layout);
  CellsNear(bounds, layout).for_each([&](size_t, Cell cell) {
    uint8_t& own = marks[grid.index(cell)];
    for (int axis = 0; axis < grid.dimensions && !(own & kSolid); ++axis) {
      const Cell before = solve::moved(cell, axis, -1);
      if (!grid.contains(cell) && !grid.contains(before)) continue;
      if (meets(layout.centre(before), layout.centre(cell))) own |= cut(axis);
    }
  });
}

/// Of the corners of a 2 x 2 x 2 block, as bits, those that are joined by faces to the lowest of `open`.
unsigned joined_corners(unsigned open) {
  unsigned joined = open & -open;
  for (unsigned before = 0; joined != before;) {
    before = joined;
    joined |= (joined & 0x55) << 1 | (joined & 0xAA) >> 1 | (joined & 0x33) << 2 | (joined & 0xCC) >> 2 |
              joined << 4 | joined >> 4;
    joined &= open;
  }
  return joined;
}

/// Returns whether it filled any.
bool fill_diagonal_gaps(Marks& marks, const MacGrid& grid) {
  const int corners = 1 << grid.dimensions;
  std::array<int, 8> steps{};
  for (int n = 0; n < corners; ++n) steps[n] = grid.index({n & 1, n >> 1 & 1, n >> 2}) - grid.begin;
  bool has_filled = false;
  for (size_t row = 0; row < grid.rows(); ++row) {
    const Cell start = grid.row_start(row);
    if (!grid.contains({0, start[1] + 1, start[2] + grid.dimensions - 2})) continue;
    for (int at = grid.index(start), last = at + grid.size[0] - 1; at < last; ++at) {
      unsigned open = 0;
      for (int n = 0; n < corners; ++n) open |= marks[at + steps[n]] & kSolid ? 0 : 1U << n;
      if (open + 1 == 1U << corners) continue;
      const unsigned apart = open & ~joined_corners(open);
      for (int n = 0; n < corners; ++n) marks[at + steps[n]] |= apart >> n & 1 ? kSolid : 0;
      has_filled = has_filled || apart != 0;
    }
  }
  return has_filled;
}

}  // namespace

Marks mark_walls(const std::vector<Region>& walls, const GridLayout& layout, const BakeContext& context) {
  const MacGrid grid(layout);
  const double slack = kSlack * layout.cell_size().x;
  Marks marks(grid.array_size, 0);
  for (const Region& wall : walls) {
    const Solid* solid = wall.object ? &context.solid(*wall.object) : nullptr;
    if (!solid || solid->is_closed()) {
      const uint8_t bits = wall.image ? kSolid | kPainted : kSolid;
      scalar::CellSet(wall, layout, context.time(), context).for_each_in_parallel([&](Cell cell) {
        marks[grid.index(cell)] |= bits;
      });
    }
    if (!solid && !wall.box) continue;
    const Box bounds = surface_of(wall, layout, context)->bounds;
    const auto meets = [&](Vec3 from, Vec3 to) {
      if (solid) return solid->meets(layout.world_from_grid(from), layout.world_from_grid(to), slack);
      return !SlabRay({from, to - from}).clip(bounds.grown(slack), {0, 1}).empty();
    };
    cut_faces(bounds, meets, layout, marks);
  }
  return marks;
}

void fill_cuts(Marks& marks, const MacGrid& grid) {
  const Marks thin = marks;
  grid.for_each_cell([&](Cell cell, int at) {
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const bool is_cut_after = (thin[at + grid.stride[axis]] & (cut(axis) | kSolid)) == cut(axis);
      if (is_cut_after && cell[axis] + 1 < grid.size[axis]) marks[at] |= kSolid;
    }
  });
}

void thicken(Marks& marks, const MacGrid& grid) {
  if (std::ranges::all_of(marks, [](uint8_t bits) { return bits == 0; })) return;
  fill_cuts(marks, grid);
  while (fill_diagonal_gaps(marks, grid)) continue;
}

Digest region_key(const Region& region, const BakeContext& context) {
  return context.key_of(region.provenance).then(region.moves() ? context.time() : 0.0);
}

std::optional<Surface> surface_of(const Region& wall, const GridLayout& layout, const BakeContext& context) {
  const auto point = [&](const Track& track) { return scalar::grid_point(track.at(context.time()), layout); };
  if (wall.object) {
    const Solid* solid = &context.solid(*wall.object);
    return Surface{{layout.grid_from_world(solid->bounds().min), layout.grid_from_world(solid->bounds().max)},
                   layout.grid_from_world(solid->centre()),
                   [=](Vec3 p) {
                     const Nearest near = solid->nearest(layout.world_from_grid(p));
                     const Vec3 normal = layout.along_grid(near.normal);
                     // In 2D, where the plane that touches the wall there cuts the grid's.
                     return Nearest{near.distance / std::max(length(normal), 1e-9), normalize(normal)};
                   }};
  }
  if (wall.box) {
    const Box box{point(wall.box->min), point(wall.box->max)};
    const Vec3 half = box.size() / 2 + Vec3{0, 0, layout.dimensions == 2 ? kInfinity : 0};
    return Surface{box, box.centre(), [=](Vec3 p) { return nearest_on_box(p - box.centre(), half); }};
  }
  if (!wall.position) return std::nullopt;
  const Vec3 centre = point(*wall.position);
  const double radius =
      std::max(wall.radius ? wall.radius->at(context.time())[0] : 0, layout.cell_size().x / 2);
  return Surface{Box::around(centre, Vec3::all(radius)), centre, [=](Vec3 p) {
                   return Nearest{length(p - centre) - radius, normalize(p - centre)};
                 }};
}

void hold_motion(const Surface& now, const Surface& other, int frames, const Marks& marks,
                 const GridLayout& layout, Domain& domain) {
  const MacGrid& grid = domain.grid;
  const Vec3 h = layout.cell_size(), shift = now.centre - other.centre;
  const auto touches_fluid = [&](int at) {
    return std::ranges::any_of(
        grid.stride, [&](int step) { return domain.is_fluid(at - step) || domain.is_fluid(at + step); });
  };
  const CellsNear cells(now.bounds, layout);
  std::vector<std::vector<Domain::HeldFace>> rows(cells.rows());
  cells.for_each([&](size_t row, Cell cell) {
    const int at = grid.index(cell);
    if (!(marks[at] & kSolid) || !touches_fluid(at)) return;
    const Vec3 p = layout.centre(cell);
    const Nearest near = now.nearest(p);
    if (std::abs(near.distance) > 1.5 * length(near.normal * h)) return;
    // What the shift leaves, from turning or changing shape, is known only along the normal.
    const Nearest rest = other.nearest(p - near.normal * near.distance - shift);
    const Vec3 velocity = (shift + rest.normal * rest.distance) / (h * -frames);
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      for (const int face : {at, at + grid.stride[axis]}) {
        rows[row].push_back({axis, face, float(velocity[axis])});
      }
    }
  });
  for (const auto& row : rows) domain.held.insert(domain.held.end(), row.begin(), row.end());
}

}  // namespace fieldbake::fluid

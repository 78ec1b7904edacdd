#include "bake/scalar/region.h"

#include "bake/scalar/image_mask.h"
#include "core/parallel.h"

namespace fieldbake::scalar {
namespace {

/// In cells. A centre that decimal numbers put exactly on an edge is inside, whichever way they round.
constexpr double kSlack = 1e-9;

std::optional<Cell> cell_at(Vec3 p, const GridLayout& layout) {
  const Vec3 in_cells = (p - layout.bounds.min) / layout.cell_size();
  Cell cell{};
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    if (in_cells[axis] < -kSlack || in_cells[axis] > layout.size[axis] + kSlack) return std::nullopt;
    cell[axis] = std::min(int(in_cells[axis] + kSlack), layout.size[axis] - 1);
  }
  return cell;
}

}  // namespace

Vec3 grid_point(const Tuple& point, const GridLayout& layout) {
  return point.count == 3 ? layout.grid_from_world(point.values) : Vec3{point[0], point[1], 0.5};
}

CellSet::CellSet(const Region& region, const GridLayout& layout, double time, const BakeContext& context) {
  const auto point = [&](const Track& track) {
    const Tuple value = track.at(time);
    if (value.count < layout.dimensions)
      throw bad_input(region.provenance.location, "the grid is 3D, so this region's points need 3 numbers");
    return grid_point(value, layout);
  };
  if (region.position) {
    *this = CellSet(point(*region.position), region.radius ? region.radius->at(time)[0] : 0, layout);
  } else if (region.box) {
    limit_to({point(region.box->min), point(region.box->max)}, layout);
  } else if (region.image) {
    if (layout.dimensions == 3) throw bad_input(region.image->location, "an 'image' region needs a 2D grid");
    high_ = layout.size;
    inside_ = [mask = ImageMask(region, layout, context)](Cell cell) { return mask.holds(cell[0], cell[1]); };
  } else {
    const Solid* solid = &context.solid(*region.object);
    // Wider than kSlack, since a mesh's corners are floats.
    const double skin = 1e-5 * layout.cell_size().x;
    const Box bounds = solid->bounds().grown(skin);
    limit_to({layout.grid_from_world(bounds.min), layout.grid_from_world(bounds.max)}, layout);
    inside_ = [=](Cell cell) {
      return solid->nearest(layout.world_from_grid(layout.centre(cell))).distance <= skin;
    };
  }
}

CellSet::CellSet(Vec3 centre, double radius, const GridLayout& layout) {
  const double h = layout.cell_size().x;
  limit_to(Box::around(centre, max(Vec3::all(radius), layout.cell_size())), layout);
  inside_ = [=, own = cell_at(centre, layout)](Cell cell) {
    return cell == own || length(layout.centre(cell) - centre) <= radius + kSlack * h;
  };
}

void CellSet::limit_to(const Box& box, const GridLayout& layout) {
  const Vec3 from = (box.min - layout.bounds.min) / layout.cell_size();
  const Vec3 to = (box.max - layout.bounds.min) / layout.cell_size();
  high_ = layout.size;
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    const double count = layout.size[axis];
    low_[axis] = int(std::clamp(std::ceil(from[axis] - 0.5 - kSlack), 0.0, count));
    high_[axis] = int(std::clamp(std::floor(to[axis] + 0.5 + kSlack), double(low_[axis]), count));
  }
}

bool CellSet::contains(Cell cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] < low_[axis] || cell[axis] >= high_[axis]) return false;
  }
  return !inside_ || inside_(cell);
}

size_t CellSet::rows() const { return size_t(high_[1] - low_[1]) * (high_[2] - low_[2]); }

double CellSet::most_cells() const { return double(rows()) * (high_[0] - low_[0]); }

bool CellSet::any_in_row(size_t row, FunctionRef<bool(Cell)> test) const {
  const int height = high_[1] - low_[1];
  for (Cell cell{low_[0], low_[1] + int(row % height), low_[2] + int(row / height)}; cell[0] < high_[0];
       ++cell[0]) {
    if ((!inside_ || inside_(cell)) && test(cell)) return true;
  }
  return false;
}

bool CellSet::any_of(FunctionRef<bool(Cell)> test) const {
  for (size_t row = 0; row < rows(); ++row) {
    if (any_in_row(row, test)) return true;
  }
  return false;
}

void CellSet::for_each(FunctionRef<void(Cell)> visit) const {
  any_of([&](Cell cell) { return visit(cell), false; });
}

void CellSet::for_each_in_parallel(FunctionRef<void(Cell)> visit) const {
  parallel_for(rows(), 1 + 8192 / (1 + high_[0] - low_[0]), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) any_in_row(row, [&](Cell cell) { return visit(cell), false; });
  });
}

}  // namespace fieldbake::scalar

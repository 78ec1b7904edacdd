#include "bake/distance/objects.h"

#include <map>
#include <set>

#include "geometry/mesh_distances.h"

namespace fieldbake {
namespace {

/// Placings of a model that have the same key can share their trees.
auto sharing_key(const PlacedModel& placed) {
  const Vec3 proportions = MeshDistances::proportions(placed);
  return std::tuple(placed.model, proportions.x, proportions.y, proportions.z);
}
using SharingKey = decltype(sharing_key({}));

/// A batch of points that lie close together, with the least distance so far to each.
struct Brick {
  std::vector<Vec3> points;
  std::vector<double> distances;
  Box bounds;
  double farthest = kInfinity;

  void add(Vec3 point) {
    points.push_back(point);
    distances.push_back(kInfinity);
    bounds = merge(bounds, point);
  }
};

/// Whether something in a box this far away may be nearer than `best`. In the box it may be any depth inside.
bool may_improve(double gap, double best) { return gap <= std::max(best, 0.0) * (1 + 1e-9); }

/// A bounding volume hierarchy over the solids, so that a brick visits only those that may be its nearest.
class SolidTree {
 public:
  explicit SolidTree(std::span<const Solid* const> solids) {
    std::vector<Box> boxes;
    for (const Solid* solid : solids) {
      Item item{solid, solid->model()};
      if (item.model) item.mesh = &meshes_.try_emplace(sharing_key(*item.model), *item.model).first->second;
      const bool is_endless = solid->is_endless();
      (is_endless ? endless_ : bounded_).push_back(item);
      if (!is_endless) boxes.push_back(solid->bounds());
    }
    bvh_ = Bvh(boxes, 1);
  }

  void measure(Brick& brick) const {
    for (const Item& item : endless_) measure(item, item.solid->bounds(), brick);
    if (!bounded_.empty()) descend(bvh_.nodes[0], brick);
  }

 private:
  struct Item {
    const Solid* solid;
    std::optional<PlacedModel> model;
    const MeshDistances* mesh = nullptr;
  };

  void descend(const Bvh::Node& node, Brick& brick) const {
    const Vec3 gap = max(max(node.bounds.min - brick.bounds.max, brick.bounds.min - node.bounds.max), {});
    if (!may_improve(length(gap), brick.farthest)) return;
    if (node.count > 0) return measure(bounded_[bvh_.items[node.first]], node.bounds, brick);
    const Bvh::Node *near = &bvh_.nodes[node.first], *far = near + 1;
    if (distance(far->bounds, brick.bounds.centre()) < distance(near->bounds, brick.bounds.centre())) {
      std::swap(near, far);
    }
    descend(*near, brick);
    descend(*far, brick);
  }

  static void measure(const Item& item, const Box& bounds, Brick& brick) {
    std::vector<Vec3> points;
    std::vector<double*> bests;
    for (size_t i = 0; i < brick.points.size(); ++i) {
      double& best = brick.distances[i];
      if (!may_improve(distance(bounds, brick.points[i]), best)) continue;
      if (item.mesh) {
        points.push_back(brick.points[i]);
        bests.push_back(&best);
      } else {
        best = std::min(best, item.solid->nearest(brick.points[i]).distance);
      }
    }
    if (item.model && !points.empty()) {
      const std::vector<double> distances = item.mesh->measure(*item.model, points);
      for (size_t i = 0; i < points.size(); ++i) *bests[i] = std::min(*bests[i], distances[i]);
    }
    brick.farthest = std::ranges::max(brick.distances);
  }

  std::map<SharingKey, MeshDistances> meshes_;
  std::vector<Item> endless_, bounded_;
  Bvh bvh_;
};

/// A brick's cells in Morton order, so that any run of them lies close together. The last is its far corner.
std::vector<Cell> brick_order(const GridLayout& layout) {
  constexpr size_t kCells = 512;
  std::vector<Cell> order{Cell{}};
  Cell sides{1, 1, 1};
  while (order.size() < kCells && !std::ranges::equal(sides, layout.size, std::greater_equal())) {
    for (int axis = 0; axis < 3 && order.size() < kCells; ++axis) {
      if (sides[axis] >= layout.size[axis]) continue;
      for (size_t i = 0, count = order.size(); i < count; ++i) {
        Cell cell = order[i];
        cell[axis] += sides[axis];
        order.push_back(cell);
      }
      sides[axis] *= 2;
    }
  }
  return order;
}

/// Fills the cells of the brick whose lowest is `first`, as far as they lie within the grid.
void fill_brick(const SolidTree& tree, Cell first, std::span<const Cell> order, Grid& grid) {
  const GridLayout& layout = grid.layout;
  Brick brick;
  std::vector<float*> values;
  for (const Cell& offset : order) {
    const int i = first[0] + offset[0], j = first[1] + offset[1], k = first[2] + offset[2];
    if (i >= layout.size[0] || j >= layout.size[1] || k >= layout.size[2]) continue;
    brick.add(layout.world_from_grid(layout.centre(i, j, k)));
    values.push_back(grid.at(i, j, k));
  }
  tree.measure(brick);
  for (size_t i = 0; i < values.size(); ++i) *values[i] = float(brick.distances[i]);
}

}  // namespace

Grid distance_to_solids(const GridLayout& layout, std::span<const Solid* const> solids, Progress progress) {
  const SolidTree tree(solids);
  const std::vector<Cell> order = brick_order(layout);
  const auto side = [&](int axis) { return order.back()[axis] + 1; };
  const auto bricks = [&](int axis) { return size_t(layout.size[axis] - 1) / side(axis) + 1; };
  Grid grid(layout);
  parallel_for(bricks(0) * bricks(1) * bricks(2), 1, progress, [&](size_t number, size_t) {
    const size_t row = number / bricks(0);
    const auto i = int(number % bricks(0)), j = int(row % bricks(1)), k = int(row / bricks(1));
    fill_brick(tree, {i * side(0), j * side(1), k * side(2)}, order, grid);
  });
  return grid;
}

double bytes_for_distances(std::span<const Solid* const> solids) {
  std::set<SharingKey> seen;
  double bytes = 0;
  for (const Solid* solid : solids) {
    const std::optional<PlacedModel> placed = solid->model();
    if (placed && seen.insert(sharing_key(*placed)).second) bytes += MeshDistances::bytes_for(*placed);
  }
  return bytes;
}

}  // namespace fieldbake

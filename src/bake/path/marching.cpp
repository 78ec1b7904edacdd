#include "bake/path/marching.h"

#include "bake/path/front.h"

namespace fieldbake::path {
namespace {

/// Past this ratio between neighbours, the cost jumps, and the distance has a kink that a second-order
/// difference must not span.
constexpr float kSmoothCostRatio = 1.5F;

/// The slope along one axis, as (T - base) * rate for a cell of distance T.
struct Slope {
  double base, rate2;  ///< the rate is squared
};

/// A cell's distance is negative until it is settled: minus the best that it has been offered.
template <int kDimensions, bool kHasCosts>
class Marcher {
 public:
  Marcher(const PaddedGrid& padded, std::span<double> distances, std::span<const float> costs)
      : steps_(padded.steps),
        h_(padded.layout.cell_size()),
        distances_(distances.data()),
        costs_(costs.data()) {
    for (int axis = 0; axis < kDimensions; ++axis) rates2_[axis] = 1 / square(h_[axis]);
  }

  void run(size_t size, Progress progress) {
    constexpr size_t kCellsAReport = 1 << 16;
    size_t open = 0, reached = 0;
    for (ptrdiff_t cell = 0; cell < ptrdiff_t(size); ++cell) {
      open += distances_[cell] < 0 ? 1 : 0;
      if (distances_[cell] == 0) start_from(cell);
    }
    while (!front_.empty()) {
      const Front::Entry entry = front_.pop();
      if (distances_[entry.cell] >= 0) continue;  // it has been offered a shorter way since
      settle(entry.cell, entry.distance());
      if (++reached % kCellsAReport == 0) progress.advance(double(kCellsAReport) / double(open));
    }
  }

 private:
  static constexpr int kCorners = 1 << kDimensions;

  void settle(ptrdiff_t cell, double distance) {
    distances_[cell] = distance;
    // The least step up keeps the order of the front, and gives every cell a neighbour that is truly nearer.
    const double least = std::bit_cast<double>(std::bit_cast<uint64_t>(distance) + 1);
#pragma GCC unroll 3
    for (int axis = 0; axis < kDimensions; ++axis) {
      for (const ptrdiff_t next : {cell - steps_[axis], cell + steps_[axis]}) {
        if (distances_[next] < 0) offer(next, std::max(solve(next), least));
      }
    }
  }

  [[gnu::always_inline]] void offer(ptrdiff_t cell, double distance) {
    if (-distance <= distances_[cell]) return;
    distances_[cell] = -distance;
    front_.push(distance, cell);
  }

  /// Differences are at their worst beside a goal, so the cells that touch it start from the straight way.
  void start_from(ptrdiff_t goal) {
    settle(goal, 0);
    for (int signs = 0; signs < kCorners; ++signs) start_block(goal, signs);
  }

  /// For the block of two cells a side that has the goal in one corner. It lies toward the higher cells along
  /// each axis whose bit is set in `signs`, and its corners have a bit for each axis that leads to them.
  void start_block(ptrdiff_t goal, int signs) {
    std::array<bool, kCorners> sees_goal{true};  // with no wall, and no jump in cost, between them
    for (int corner = 1; corner < kCorners; ++corner) {
      ptrdiff_t cell = goal;
      double length2 = 0;
      bool is_clear = true;
      for (int axis = 0; axis < kDimensions; ++axis) {
        const int bit = 1 << axis;
        if ((corner & bit) == 0) continue;
        cell += (signs & bit) != 0 ? steps_[axis] : -steps_[axis];
        length2 += square(h_[axis]);
        is_clear = is_clear && sees_goal[corner ^ bit];
      }
      sees_goal[corner] = is_clear && distances_[cell] != kWall && is_smooth(goal, cell);
      if (sees_goal[corner] && distances_[cell] < 0) {
        offer(cell, std::sqrt(length2) * (cost(goal) + cost(cell)) / 2);
      }
    }
  }

  double cost(ptrdiff_t cell) const { return kHasCosts ? costs_[cell] : 1; }

  bool is_smooth(ptrdiff_t a, ptrdiff_t b) const {
    return !kHasCosts || std::max(costs_[a], costs_[b]) < kSmoothCostRatio * std::min(costs_[a], costs_[b]);
  }

  /// As whole numbers, the bits of settled distances keep their order, and those of all others lie above.
  uint64_t rank(ptrdiff_t cell) const { return std::bit_cast<uint64_t>(distances_[cell]); }

  /// Per unit of cost. Its base is infinite if neither neighbour is settled.
  [[gnu::always_inline]] Slope slope(ptrdiff_t cell, int axis) const {
    const ptrdiff_t step =
        rank(cell - steps_[axis]) < rank(cell + steps_[axis]) ? -steps_[axis] : steps_[axis];
    const ptrdiff_t near = cell + step, far = near + step;
    if (rank(near) >= std::bit_cast<uint64_t>(kWall)) return {kInfinity, 0};
    if (rank(far) < rank(near) && is_smooth(cell, near) && is_smooth(near, far)) {
      // (3 T - 4 near + far) / 2 h
      return {distances_[near] + (distances_[near] - distances_[far]) * (1.0 / 3),
              2.25 * rates2_[axis] / square(cost(cell))};
    }
    return {distances_[near], rates2_[axis] / square((cost(cell) + cost(near)) / 2)};
  }

  /// The distance at which the squares of the rising slopes add up to 1.
  [[gnu::always_inline]] double solve(ptrdiff_t cell) const {
    std::array<Slope, kDimensions> slopes;
#pragma GCC unroll 3
    for (int axis = 0; axis < kDimensions; ++axis) slopes[axis] = slope(cell, axis);
    const auto order = [&](int a, int b) {
      if (slopes[b].base < slopes[a].base) std::swap(slopes[a], slopes[b]);
    };
    order(0, 1);
    if constexpr (kDimensions == 3) {
      order(1, 2);
      order(0, 1);
    }
    // a u^2 - 2 b u + c = 0, for the height u over the lowest base.
    double a = slopes[0].rate2, b = 0, c = -1;
#pragma GCC unroll 2
    for (int i = 1; i < kDimensions; ++i) {
      const double gap = slopes[i].base - slopes[0].base;
      if (!((a * gap - 2 * b) * gap + c < 0)) break;
      a += slopes[i].rate2;
      b += slopes[i].rate2 * gap;
      c += slopes[i].rate2 * gap * gap;
    }
    return slopes[0].base + (b + std::sqrt(std::max(b * b - a * c, 0.0))) / a;
  }

  std::array<ptrdiff_t, 3> steps_;
  Vec3 h_;
  std::array<double, kDimensions> rates2_;
  double* distances_;
  const float* costs_;
  Front front_;
};

template <int kDimensions, bool kHasCosts>
void march_as(const PaddedGrid& padded, std::span<double> distances, std::span<const float> costs,
              Progress progress) {
  Marcher<kDimensions, kHasCosts>(padded, distances, costs).run(distances.size(), progress);
}

}  // namespace

void march(const PaddedGrid& padded, std::span<double> distances, std::span<const float> costs,
           Progress progress) {
  const auto in_2d = costs.empty() ? march_as<2, false> : march_as<2, true>;
  const auto in_3d = costs.empty() ? march_as<3, false> : march_as<3, true>;
  (padded.layout.dimensions == 2 ? in_2d : in_3d)(padded, distances, costs, progress);
  std::ranges::replace(distances, kUnreached, kInfinity);
}

}  // namespace fieldbake::path

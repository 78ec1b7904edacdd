#include "bake/advect.h"

#include <fmt/core.h>

#include "bake/common.h"

namespace fieldbake {
namespace {

/// Past this many, steps grow longer instead.
constexpr double kMostSteps = 4096;
/// A step that crosses more of the source's cells than this looks at only some of them.
constexpr double kMostLooks = 8;

GridLayout layout_for(const AdvectBake& advect, const Bake& bake, const BakeContext& context) {
  const GridLayout source = context.layout(advect.bake);
  GridLayout layout = bake.size ? layout_of(bake, source.channels) : source;
  const int axes = bake.bounds ? bake.bounds->min.count : source.dimensions;
  if (axes != layout.dimensions) {
    throw bad_input(bake.origin.place, fmt::format("'size' and 'bounds' need as many axes each; what is left "
                                                   "out comes from '{}', which is {}D",
                                                   advect.bake.text, source.dimensions));
  }
  layout.bounds = bake.bounds ? bake.bounds->box() : source.bounds;
  layout.plane = bake.plane.value_or(source.plane);
  const GridLayout wind = context.layout(advect.by);
  layout.tiles = source.tiles && wind.tiles && layout.bounds == source.bounds && layout.bounds == wind.bounds;
  return layout;
}

double shortest_side(const GridLayout& layout) {
  const Vec3 h = layout.cell_size();
  return layout.dimensions == 3 ? smallest(h) : std::min(h.x, h.y);
}

/// Follows the wind backwards from a point, in equal steps of the classic Runge-Kutta method.
class Upwind {
 public:
  Upwind(const Grid& source, const Grid& wind, double duration) : source_(source), wind_(wind) {
    // Outside its bounds there is no wind.
    Box velocities{{}, {}};
    double top_speed = 0;
    for (size_t at = 0; at < wind.values.size(); at += wind.layout.channels) {
      const float* v = &wind.values[at];
      const Vec3 velocity = wind.layout.world_from_grid({v[0], v[1], wind.layout.dimensions == 3 ? v[2] : 0});
      velocities = merge(velocities, velocity);
      top_speed = std::max(top_speed, length(velocity));
    }
    const double stride = std::min(shortest_side(wind.layout), 2 * shortest_side(source.layout));
    steps_ = int(std::clamp(std::ceil(top_speed * duration / stride), 1.0, kMostSteps));
    dt_ = duration / steps_;
    drift_ = {source.layout.grid_from_world(velocities.max * -dt_),
              source.layout.grid_from_world(velocities.min * -dt_)};
    find_support();
  }

  Vec3 end_of_path(Vec3 p) const {
    for (int step = 0; step < steps_; ++step) p = step_back(p);
    return p;
  }

  /// The largest of source x (1 - time gone / duration) along the path.
  double trail(Vec3 p) const {
    double best = std::max(0.0, sample_world(source_, p)[0]);
    for (int step = 0; step < steps_; ++step) {
      const int left = steps_ - step;
      const Vec3 from = source_.layout.grid_from_world(p);
      if (best * steps_ >= peak_ * left || !may_reach_support(from, left)) break;
      p = step_back(p);
      if (!may_reach_support(from, 1)) continue;
      const Vec3 to = source_.layout.grid_from_world(p);
      for_each_look(from, to, [&](double t) {
        best = std::max(best, sample(source_, mix(from, to, t))[0] * (left - t) / steps_);
      });
    }
    return best;
  }

 private:
  Vec3 wind_at(Vec3 p) const {
    const GridSample v = sample_world(wind_, p);
    return wind_.layout.world_from_grid({v[0], v[1], v[2]});
  }

  Vec3 step_back(Vec3 p) const {
    const Vec3 k1 = wind_at(p);
    const Vec3 k2 = wind_at(p - k1 * (dt_ / 2));
    const Vec3 k3 = wind_at(p - k2 * (dt_ / 2));
    const Vec3 k4 = wind_at(p - k3 * dt_);
    return p - (k1 + 2 * (k2 + k3) + k4) * (dt_ / 6);
  }

  /// Calls `look(share of the way)` at the end, and wherever the chord passes a plane of the source's
  /// centres. The source's ridges lie in those planes, so even one bright cell leaves an unbroken trail.
  template <class Look>
  void for_each_look(Vec3 from, Vec3 to, const Look& look) const {
    const GridLayout& layout = source_.layout;
    const Vec3 first_centre = layout.centre(0, 0, 0), h = layout.cell_size();
    const Vec3 a = (from - first_centre) / h, b = (to - first_centre) / h;
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      const double first = std::floor(std::min(a[axis], b[axis])) + 1;
      const double planes = std::min(std::ceil(std::max(a[axis], b[axis])) - first, kMostLooks);
      for (int n = 0; n < planes; ++n) look((first + n - a[axis]) / (b[axis] - a[axis]));
    }
    look(1);
  }

  void find_support() {
    const GridLayout& layout = source_.layout;
    for (int k = 0; k < layout.size[2]; ++k) {
      for (int j = 0; j < layout.size[1]; ++j) {
        for (int i = 0; i < layout.size[0]; ++i) {
          const double value = *source_.at(i, j, k);
          if (value > 0) support_ = merge(support_, Box::around(layout.centre(i, j, k), layout.cell_size()));
          peak_ = std::max(peak_, value);
        }
      }
    }
    if (layout.tiles) support_ = Box::around({}, Vec3::all(kInfinity));
  }

  bool may_reach_support(Vec3 p, int steps) const {
    for (int axis = 0; axis < source_.layout.dimensions; ++axis) {
      if (p[axis] + drift_.min[axis] * steps > support_.max[axis]) return false;
      if (p[axis] + drift_.max[axis] * steps < support_.min[axis]) return false;
    }
    return true;
  }

  const Grid &source_, &wind_;
  int steps_;
  double dt_;
  double peak_ = 0;
  /// Along the source's axes: around all that is above 0, and around every move that one step can make.
  Box support_, drift_;
};

void require_finite(const BakeRef& ref, const Grid& grid) {
  if (!std::all_of(grid.values.begin(), grid.values.end(),
                   [](float value) { return std::isfinite(value); })) {
    throw bad_input(ref.place, fmt::format("'{}' holds a value that is not finite", ref.text));
  }
}

}  // namespace

BakePlan plan(const AdvectBake& advect, const Bake& bake, const BakeContext& context) {
  if (advect.trail) require_one_channel(advect.bake, "bake", context);
  if (const GridLayout wind = context.layout(advect.by); wind.channels < wind.dimensions) {
    throw bad_input(
        advect.by.place,
        fmt::format("'by' needs a vector for each cell, but the {}D '{}' has {} channel{}", wind.dimensions,
                    advect.by.text, wind.channels, wind.channels == 1 ? "" : "s"));
  }
  const GridLayout layout = layout_for(advect, bake, context);
  check_remap_and_modulate(bake, layout.channels, context);
  return {.parts = {{"", {layout}}}};
}

Baked run(const AdvectBake& advect, const Bake& bake, const PartNames&, const BakeContext& context) {
  const Grid &source = context.grid(advect.bake), &wind = context.grid(advect.by);
  require_finite(advect.bake, source);
  require_finite(advect.by, wind);
  const Upwind upwind(source, wind, advect.duration);

  Grid grid(layout_for(advect, bake, context));
  for_each_cell(grid, [&](Vec3 p, float* values) {
    const GridSample found =
        advect.trail ? GridSample{upwind.trail(p)} : sample_world(source, upwind.end_of_path(p));
    std::copy_n(found.begin(), source.layout.channels, values);
  });
  return {.grids = {{"", remap_and_modulate(std::move(grid), bake, context)}}};
}

}  // namespace fieldbake

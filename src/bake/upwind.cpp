#include "bake/upwind.h"

#include <cstring>

#define FIELDBAKE_KERNEL "bake/upwind.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

/// Within the range of `floor`.
constexpr float kFarthest = 0x1p21F;
/// A chord that crosses more of the source's cells than this looks at only some of them.
constexpr int kMostLooks = 8;

/// A cell's first channels, read in one load.
using Quad = float __attribute__((vector_size(kQuadFloats * sizeof(float))));

HWY_INLINE Floats3 in_cells(const AnchoredGrid& grid, const Floats3& p) {
  const auto along = [&](int axis)
                         HWY_ATTR { return p[grid.world_axis[axis]] * grid.scale[axis] + grid.offset[axis]; };
  return {along(0), along(1), along(2)};
}

/// The two cells around a coordinate on one axis, as offsets into the values, and the second one's share.
struct Between {
  Ints first, second;
  Floats share;
  Mask<float> inside;
};

HWY_INLINE Between between(const AnchoredGrid& grid, Floats at, int count, int stride) {
  const float size = float(count);
  if (grid.tiles) at = clamp(at - size * floor(clamp(at / size, -kFarthest, kFarthest)), 0, size);
  const Floats shifted = clamp(at, 0, size) + 0.5F;
  const Ints second = min(to_ints(shifted), count);
  return {select(second > 0, second - 1, grid.tiles ? count - 1 : 0) * stride,
          select(second < count, second, grid.tiles ? 0 : count - 1) * stride, shifted - to_floats(second),
          (at >= 0.0F) & (at <= size)};
}

template <class Value, class Share>
HWY_INLINE Value mixed(Value a, Value b, Share share) {
  return a + (b - a) * share;
}

/// The cells around points that are given in cells.
class Corners {
 public:
  HWY_INLINE Corners(const AnchoredGrid& grid, const Floats3& at)
      : grid_(grid),
        x_(between(grid, at.x, grid.size[0], grid.channels)),
        y_(between(grid, at.y, grid.size[1], grid.channels * grid.size[0])),
        z_(between(grid, at.z, grid.size[2], grid.channels * grid.size[0] * grid.size[1])) {}

  HWY_INLINE Floats sample(int channel) const {
    const float* values = grid_.values + channel;
    const Floats near = in_slice(values, z_.first);
    return zero_unless(x_.inside & y_.inside & z_.inside,
                       grid_.size[2] == 1 ? near : mixed(near, in_slice(values, z_.second), z_.share));
  }

  /// The first three channels; outside the bounds, the edge's. A load for each corner of each lane is several
  /// times as fast as a gather for each corner of each channel.
  template <int kSlices>
  HWY_INLINE Floats3 sample_vector() const {
    int32_t corner[kSlices][4][Floats::kCount];
    for (int k = 0; k < kSlices; ++k) {
      const Ints slice = k == 0 ? z_.first : z_.second;
      (slice + y_.first + x_.first).store(corner[k][0]);
      (slice + y_.first + x_.second).store(corner[k][1]);
      (slice + y_.second + x_.first).store(corner[k][2]);
      (slice + y_.second + x_.second).store(corner[k][3]);
    }
    float share[3][Floats::kCount], found[Floats::kCount * kQuadFloats];
    x_.share.store(share[0]);
    y_.share.store(share[1]);
    z_.share.store(share[2]);
    const float* values = grid_.values;
    for (size_t lane = 0; lane < Floats::kCount; ++lane) {
      const auto slice = [&](int k) HWY_ATTR __attribute__((always_inline)) {
        const auto cell = [&](int n) HWY_ATTR {
          Quad quad;
          std::memcpy(&quad, values + corner[k][n][lane], sizeof quad);
          return quad;
        };
        return mixed(mixed(cell(0), cell(1), share[0][lane]), mixed(cell(2), cell(3), share[0][lane]),
                     share[1][lane]);
      };
      Quad quad = slice(0);
      if constexpr (kSlices == 2) quad = mixed(quad, slice(1), share[2][lane]);
      std::memcpy(found + lane * kQuadFloats, &quad, sizeof quad);
    }
    Floats x, y, z, unused;
    hn::LoadInterleaved4(Floats::Tag(), found, x.raw, y.raw, z.raw, unused.raw);
    return {x, y, z};
  }

  /// From a grid of the same layout, the corner with the lowest coordinates.
  HWY_INLINE Floats lowest_in(const float* values) const {
    return gather(values, x_.first + y_.first + z_.first);
  }

 private:
  HWY_INLINE Floats in_row(const float* values, Ints row) const {
    return mixed(gather(values, row + x_.first), gather(values, row + x_.second), x_.share);
  }

  HWY_INLINE Floats in_slice(const float* values, Ints slice) const {
    return mixed(in_row(values, slice + y_.first), in_row(values, slice + y_.second), y_.share);
  }

  const AnchoredGrid& grid_;
  Between x_, y_, z_;
};

HWY_INLINE Floats3 wind_at(const AnchoredGrid& wind, const Floats3& p) {
  const Corners corners(wind, in_cells(wind, p));
  if (wind.dimensions == 3) return corners.sample_vector<2>();
  const Floats3 flat = corners.sample_vector<1>();
  return wind.world_axis[1] == 1 ? Floats3{flat.x, flat.y, 0.0F} : Floats3{flat.x, 0.0F, flat.y};
}

/// Where a step back from `p` is halfway, by the method's own cubic, and where it ends.
std::array<Floats3, 2> step_back(const Upwind& upwind, const Floats3& p) {
  const Floats3 k1 = wind_at(upwind.wind, p);
  const Floats3 k2 = wind_at(upwind.wind, p - k1 * (upwind.dt / 2));
  const Floats3 k3 = wind_at(upwind.wind, p - k2 * (upwind.dt / 2));
  const Floats3 k4 = wind_at(upwind.wind, p - k3 * upwind.dt);
  const Floats3 move = (k1 + (k2 + k3) * 2.0F + k4) * (upwind.dt / 6);
  return {p - move * 0.5F - (k1 - k4) * (upwind.dt / 8), p - move};
}

/// The heads of paths. One that reaches the edge of the wind stays there.
struct Walker {
  const Box& windy;
  Floats3 p;
  Mask<float> going = is_windy(p);

  HWY_INLINE Mask<float> is_windy(const Floats3& q) const {
    const auto along = [&](int axis) HWY_ATTR {
      return (q[axis] >= float(windy.min[axis])) & (q[axis] <= float(windy.max[axis]));
    };
    return along(0) & along(1) & along(2);
  }

  /// Returns the share of the way that each went.
  HWY_INLINE Floats go_to(const Floats3& goal) {
    Floats share = zero_unless(going, 1);
    const Mask<float> leaves = going & !is_windy(goal);
    going = going ^ leaves;
    if (any(leaves)) {
      for (int axis = 0; axis < 3; ++axis) {
        const Floats edge = clamp(goal[axis], float(windy.min[axis]), float(windy.max[axis]));
        share = select(equal(edge, goal[axis]), share,
                       clamp((edge - p[axis]) / (goal[axis] - p[axis]), 0, share));
      }
      p = select(leaves, mixed(p, goal, share), p);
    }
    p = select(going, goal, p);
    return share;
  }
};

Mask<float> may_reach_support(const Upwind& upwind, const Floats3& at, int steps) {
  const auto along = [&](int axis) HWY_ATTR {
    return (at[axis] <= float(upwind.support.max[axis] - upwind.drift.min[axis] * steps)) &
           (at[axis] >= float(upwind.support.min[axis] - upwind.drift.max[axis] * steps));
  };
  return along(0) & along(1) & along(2);
}

/// A point of a trail, in the source's cells.
struct Waypoint {
  Floats3 at;
  Floats fade;
  Floats ceiling;  ///< no faded value on the chord that ends here is larger
};

/// Raises `best` to the faded values where a chord crosses the planes of the source's centres. Its ridges lie
/// there, so even one bright cell leaves an unbroken trail.
Floats search_chord(const AnchoredGrid& source, const Waypoint& from, const Waypoint& to, Floats best) {
  for (int axis = 0; axis < source.dimensions; ++axis) {
    const Floats a = from.at[axis], b = to.at[axis];
    Floats plane = floor(clamp(min(a, b) + 0.5F, -kFarthest, kFarthest)) + 0.5F;
    for (int n = 0; n < kMostLooks; ++n, plane += 1.0F) {
      const Mask<float> crosses = (to.ceiling > best) & (plane < max(a, b));
      if (none(crosses)) break;
      const Floats t = clamp((plane - a) / (b - a), 0, 1);
      const Floats value = Corners(source, mixed(from.at, to.at, t)).sample(0);
      best = select(crosses, max(value * mixed(from.fade, to.fade, t), best), best);
    }
  }
  return best;
}

/// Looks at the waypoints first: what they find spares most of the chords between them a search.
Floats trail_from(const Upwind& upwind, Walker walker, Buffer<Waypoint>& path) {
  const AnchoredGrid& source = upwind.source;
  Waypoint last{in_cells(source, walker.p), 1.0F, 0.0F};
  Floats best = max(Corners(source, last.at).sample(0), 0.0F);
  path.assign(1, last);
  for (int left = upwind.steps; left > 0; --left) {
    walker.going = walker.going & (best < last.fade * upwind.peak) & may_reach_support(upwind, last.at, left);
    if (none(walker.going)) break;
    float halves_left = float(2 * left);
    for (const Floats3& goal : step_back(upwind, walker.p)) {
      const Mask<float> moves = walker.going;
      const Floats fade = (halves_left-- - walker.go_to(goal)) / float(2 * upwind.steps);
      const Floats3 at = in_cells(source, walker.p);
      const Floats nearby = Corners(source, (last.at + at) * 0.5F).lowest_in(upwind.ceilings.data());
      last = {at, fade, zero_unless(moves, nearby * last.fade)};
      path.push_back(last);
      if (const Mask<float> may_win = last.ceiling > best; any(may_win)) {
        best = select(may_win, max(Corners(source, at).sample(0) * fade, best), best);
      }
    }
  }
  for (size_t n = 1; n < path.size(); ++n) {
    if (any(path[n].ceiling > best)) best = search_chord(source, path[n - 1], path[n], best);
  }
  return best;
}

void follow_row(const Upwind& upwind, Vec3 start, double cell_size, int count, float* row) {
  const int channels = upwind.source.channels;
  Buffer<Waypoint> path;
  for (int first = 0; first < count; first += Floats::kCount) {
    const auto put = [&](int channel, Floats found) HWY_ATTR {
      float values[Floats::kCount];
      found.store(values);
      for (int i = first; i < count && i - first < Floats::kCount; ++i) {
        row[size_t(i) * channels + channel] = values[i - first];
      }
    };
    const Floats x = (to_floats(Ints::counting(first)) + 0.5F) * float(cell_size) + float(start.x);
    Walker walker{upwind.windy, {x, float(start.y), float(start.z)}};
    if (upwind.trail) {
      put(0, trail_from(upwind, walker, path));
      continue;
    }
    for (int step = 0; step < upwind.steps && any(walker.going); ++step) {
      for (const Floats3& goal : step_back(upwind, walker.p)) walker.go_to(goal);
    }
    const Corners end(upwind.source, in_cells(upwind.source, walker.p));
    for (int channel = 0; channel < channels; ++channel) put(channel, end.sample(channel));
  }
}

}  // namespace
}  // namespace fieldbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fieldbake {

AnchoredGrid::AnchoredGrid(const Grid& grid, Vec3 anchor)
    : values(grid.values.data()),
      dimensions(grid.layout.dimensions),
      channels(grid.layout.channels),
      tiles(grid.layout.tiles),
      size(grid.layout.size),
      world_axis{0, dimensions == 2 && grid.layout.plane == Plane::kXz ? 2 : 1, 2},
      scale{},
      offset{0, 0, 0.5F} {
  const Vec3 h = grid.layout.cell_size();
  const Vec3 cells = (grid.layout.grid_from_world(anchor) - grid.layout.bounds.min) / h;
  for (int axis = 0; axis < dimensions; ++axis) {
    scale[axis] = float(1 / h[axis]);
    offset[axis] = float(cells[axis] - (tiles ? size[axis] * std::floor(cells[axis] / size[axis]) : 0));
  }
}

void follow_upwind(const Upwind& upwind, Vec3 start, double cell_size, int count, float* row) {
  FIELDBAKE_DISPATCH(follow_row)(upwind, start, cell_size, count, row);
}

}  // namespace fieldbake
#endif

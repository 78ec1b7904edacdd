#include "bake/upwind.h"

#define FIELDBAKE_KERNEL "bake/upwind.cpp"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace fieldbake::HWY_NAMESPACE {
namespace {

/// Within the range of `floor`.
constexpr float kFarthest = 0x1p21F;
/// A step that crosses more of the source's cells than this looks at only some of them.
constexpr int kMostLooks = 8;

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

 private:
  static HWY_INLINE Floats mixed(Floats a, Floats b, Floats share) { return a + (b - a) * share; }

  HWY_INLINE Floats in_row(const float* values, Ints row) const {
    return mixed(gather(values, row + x_.first), gather(values, row + x_.second), x_.share);
  }

  HWY_INLINE Floats in_slice(const float* values, Ints slice) const {
    return mixed(in_row(values, slice + y_.first), in_row(values, slice + y_.second), y_.share);
  }

  const AnchoredGrid& grid_;
  Between x_, y_, z_;
};

Floats3 wind_at(const AnchoredGrid& wind, const Floats3& p) {
  const Corners corners(wind, in_cells(wind, p));
  const Floats u = corners.sample(0), v = corners.sample(1);
  if (wind.dimensions == 3) return {u, v, corners.sample(2)};
  return wind.world_axis[1] == 1 ? Floats3{u, v, 0.0F} : Floats3{u, 0.0F, v};
}

Floats3 step_back(const Upwind& upwind, const Floats3& p) {
  const Floats3 k1 = wind_at(upwind.wind, p);
  const Floats3 k2 = wind_at(upwind.wind, p - k1 * (upwind.dt / 2));
  const Floats3 k3 = wind_at(upwind.wind, p - k2 * (upwind.dt / 2));
  const Floats3 k4 = wind_at(upwind.wind, p - k3 * upwind.dt);
  return p - (k1 + (k2 + k3) * 2.0F + k4) * (upwind.dt / 6);
}

Mask<float> may_reach_support(const Upwind& upwind, const Floats3& at, int steps) {
  const auto along = [&](int axis) HWY_ATTR {
    return (at[axis] <= float(upwind.support.max[axis] - upwind.drift.min[axis] * steps)) &
           (at[axis] >= float(upwind.support.min[axis] - upwind.drift.max[axis] * steps));
  };
  return along(0) & along(1) & along(2);
}

/// The largest faded value along a chord, with `left` steps to go at its start. It looks at the end, and in
/// each plane of the source's centres: its ridges lie there, so even one bright cell leaves an unbroken
/// trail.
Floats largest_on_chord(const Upwind& upwind, const Floats3& from, const Floats3& to, int left,
                        Mask<float> wanted) {
  const auto look = [&](Floats t) HWY_ATTR {
    const Floats value = Corners(upwind.source, from + (to - from) * t).sample(0);
    return value * ((float(left) - t) / float(upwind.steps));
  };
  Floats best = look(1.0F);
  for (int axis = 0; axis < upwind.source.dimensions; ++axis) {
    const Floats a = from[axis], b = to[axis];
    Floats plane = floor(clamp(min(a, b) + 0.5F, -kFarthest, kFarthest)) + 0.5F;
    for (int n = 0; n < kMostLooks; ++n, plane += 1.0F) {
      const Mask<float> crosses = wanted & (plane < max(a, b));
      if (none(crosses)) break;
      best = select(crosses, max(look(clamp((plane - a) / (b - a), 0, 1)), best), best);
    }
  }
  return best;
}

Floats trail_from(const Upwind& upwind, Floats3 p) {
  Floats3 at = in_cells(upwind.source, p);
  Floats best = max(Corners(upwind.source, at).sample(0), 0.0F);
  Mask<float> going = first_lanes<float>(Floats::kCount);
  for (int left = upwind.steps; left > 0; --left) {
    going = going & (best < upwind.peak * (float(left) / float(upwind.steps))) &
            may_reach_support(upwind, at, left);
    if (none(going)) break;
    p = step_back(upwind, p);
    const Floats3 next = in_cells(upwind.source, p);
    if (const Mask<float> near = going & may_reach_support(upwind, at, 1); any(near)) {
      best = select(near, max(largest_on_chord(upwind, at, next, left, near), best), best);
    }
    at = next;
  }
  return best;
}

void follow_row(const Upwind& upwind, Vec3 start, double cell_size, int count, float* row) {
  const int channels = upwind.source.channels;
  for (int first = 0; first < count; first += Floats::kCount) {
    const auto put = [&](int channel, Floats found) HWY_ATTR {
      float values[Floats::kCount];
      found.store(values);
      for (int i = first; i < count && i - first < Floats::kCount; ++i) {
        row[size_t(i) * channels + channel] = values[i - first];
      }
    };
    const Floats x = (to_floats(Ints::counting(first)) + 0.5F) * float(cell_size) + float(start.x);
    Floats3 p{x, float(start.y), float(start.z)};
    if (upwind.trail) {
      put(0, trail_from(upwind, p));
      continue;
    }
    for (int step = 0; step < upwind.steps; ++step) p = step_back(upwind, p);
    const Corners end(upwind.source, in_cells(upwind.source, p));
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

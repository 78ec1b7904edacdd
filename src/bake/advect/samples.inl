// Reads a plume's source and its wind at a point in each lane.

/// Within the range of `floor`.
constexpr float kFloorRange = 0x1p21F;

/// How many vectors hold a brick's paths.
constexpr int kVectors = kBrickCells / Floats::kCount;

HWY_INLINE Floats3 in_cells(const AnchoredGrid& grid, const Floats3& p) {
  const auto along = [&](int axis)
                         HWY_ATTR { return p[grid.world_axis[axis]] * grid.scale[axis] + grid.offset[axis]; };
  return {along(0), along(1), along(2)};
}

HWY_INLINE Floats wrapped(Floats at, float size) {
  return at - size * floor(clamp(at / size, -kFloorRange, kFloorRange));
}

/// The two cells around a coordinate on one axis, as offsets into the values, and the second one's share.
struct Between {
  Ints first, second;
  Floats share;
  Mask<float> inside;
};

HWY_INLINE Between between(const AnchoredGrid& grid, Floats at, int count, int stride) {
  const float size = float(count);
  if (grid.tiles) at = clamp(wrapped(at, size), 0, size);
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
    const Floats near = in_plane(values, x_, y_, z_.first);
    return zero_unless(
        inside(), grid_.size[2] == 1 ? near : mixed(near, in_plane(values, x_, y_, z_.second), z_.share));
  }

  /// The first channel, for points in a plane of centres across `kAxis`: half of the corners have no share.
  template <int kAxis>
  HWY_INLINE Floats sample_in_plane() const {
    const Between& across = kAxis == 0 ? x_ : kAxis == 1 ? y_ : z_;
    return zero_unless(inside(),
                       in_plane(grid_.values, kAxis == 0 ? y_ : x_, kAxis == 2 ? y_ : z_, across.first));
  }

 private:
  HWY_INLINE Mask<float> inside() const { return x_.inside & y_.inside & z_.inside; }

  static HWY_INLINE Floats in_row(const float* values, const Between& u, Ints row) {
    return mixed(gather(values, row + u.first), gather(values, row + u.second), u.share);
  }

  static HWY_INLINE Floats in_plane(const float* values, const Between& u, const Between& v, Ints plane) {
    return mixed(in_row(values, u, plane + v.first), in_row(values, u, plane + v.second), v.share);
  }

  const AnchoredGrid& grid_;
  Between x_, y_, z_;
};

/// From values that are laid out as `grid` is, the cell that holds a point, or the nearest one.
HWY_INLINE Floats nearest(const AnchoredGrid& grid, const float* values, const Floats3& at) {
  const auto along = [&](int axis, Floats p) HWY_ATTR {
    const float size = float(grid.size[axis]);
    return min(to_ints(clamp(grid.tiles ? wrapped(p, size) : p, 0, size)), grid.size[axis] - 1);
  };
  return gather(values, along(0, at.x) + (along(1, at.y) + along(2, at.z) * grid.size[1]) * grid.size[0]);
}

/// Replaces points with the wind there; outside its bounds, the edge's. Two cells that lie side by side take
/// one load, which is many times as fast as gathers. Each loop's turns are independent, so that they overlap.
void to_winds(const WindTable& wind, std::span<Floats3> points) {
  HWY_ALIGN int32_t cell[kBrickCells];
  HWY_ALIGN float share[3][kBrickCells];
  for (size_t n = 0; n < points.size(); ++n) {
    const auto along = [&](int axis, Floats p) HWY_ATTR {
      Floats at = p * wind.scale[axis] + wind.offset[axis];
      if (wind.tiles) at = wrapped(at, wind.size[axis]);
      at = clamp(at, 0, wind.size[axis]) + 0.5F;
      const Ints first = to_ints(at);
      (at - to_floats(first)).store(share[axis] + n * Floats::kCount);
      return first;
    };
    (along(0, points[n].x) + along(1, points[n].y) * wind.row + along(2, points[n].z) * wind.slice)
        .store(cell + n * Floats::kCount);
  }

  using One = float __attribute__((vector_size(16)));
  using Two = float __attribute__((vector_size(32)));
  HWY_ALIGN float found[kBrickCells * 4];
  const float* values = wind.values.data();
  const size_t row = size_t(wind.row) * 4, slice = size_t(wind.slice) * 4;
  for (size_t n = 0; n < points.size() * Floats::kCount; ++n) {
    const float* first = values + size_t(cell[n]) * 4;
    Two a, b, c, d;
    std::memcpy(&a, first, sizeof a);
    std::memcpy(&b, first + row, sizeof b);
    std::memcpy(&c, first + slice, sizeof c);
    std::memcpy(&d, first + slice + row, sizeof d);
    const Two near = a + (b - a) * share[1][n];
    const Two far = c + (d - c) * share[1][n];
    const Two both = near + (far - near) * share[2][n];
    const One left = __builtin_shufflevector(both, both, 0, 1, 2, 3),
              right = __builtin_shufflevector(both, both, 4, 5, 6, 7);
    const One velocity = mixed(left, right, share[0][n]);
    std::memcpy(found + n * 4, &velocity, sizeof velocity);
  }

  for (size_t n = 0; n < points.size(); ++n) {
    Floats unused;
    hn::LoadInterleaved4(Floats::Tag(), found + n * Floats::kCount * 4, points[n].x.raw, points[n].y.raw,
                         points[n].z.raw, unused.raw);
  }
}

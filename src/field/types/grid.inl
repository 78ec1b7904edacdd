// Air whose index comes from a bake: n = base + strength x value.

/// One axis of a quadratic B-spline: three cells, and the weights of the two differences between them.
/// The spline has a continuous gradient, and never rings past the cells' own values.
struct SplineAxis {
  std::array<Ints, 3> offsets;
  Floats after, before;

  /// The `count` cells are laid that many times from -1 to 1.
  HWY_INLINE SplineAxis(Floats q, int count, int copies, int stride) {
    Floats x = (q + 1) * (0.5F * float(count * copies)) - 0.5F;
    if (copies > 1) x -= float(count) * floor(x / float(count));
    x = clamp(x, -1.0F, float(count));
    const Floats middle = round(x);
    for (int i = 0; i < 3; ++i) {
      Floats cell = middle + float(i - 1);
      if (copies > 1)
        cell += select(cell < 0, float(count), zero_unless(cell >= float(count), -float(count)));
      offsets[i] = clamp(to_ints(cell), 0, count - 1) * stride;
    }
    after = 0.5F + (x - middle);
    before = 0.5F - (x - middle);
  }
  HWY_INLINE Floats value(const std::array<Floats, 3>& v) const {
    return v[1] + (0.5F * after * after * (v[2] - v[1]) - 0.5F * before * before * (v[1] - v[0]));
  }
  HWY_INLINE Floats slope(const std::array<Floats, 3>& v) const {
    return after * (v[2] - v[1]) + before * (v[1] - v[0]);
  }
};

struct GridAir {
  static constexpr const char* kName = "grid";
  static constexpr bool kIsCaster = false;
  BakeRef bake;
  double base = 1;
  double strength = 0;
  std::array<int32_t, 3> copies{1, 1, 1};  ///< of the bake, side by side

  void describe(Keys& keys) {
    keys.add("bake", bake, "A 3D bake, whose bounds are the field's local coordinates.").required();
    keys.add("base", base, "n = base + strength x value.").within(-1e9, 1e9);
    keys.add("strength", strength, "Negative for hot air.").required().within(-1e9, 1e9);
  }

  void check(const Assets& assets) const { require_volume(bake, assets); }

  /// Repeats a tiling bake along each axis on which it is as wide as `tile`.
  void repeat_with(const Box& tile, const Placement& placement, const Assets& assets) {
    constexpr int kCopies = 33;  // enough for a low sun over deep water
    const GridLayout layout = assets.layout(bake);
    for (int axis = 0; axis < 3 && layout.tiles; ++axis) {
      const Vec3 side = abs(placement.world_from_local().column(axis) * layout.bounds.size()[axis]);
      const double period = tile.size()[largest_axis(side)];
      if (std::abs(largest(side) - period) < 1e-6 * period) copies[axis] = kCopies;
    }
  }

  struct Law {
    const float* values;
    std::array<int32_t, 3> size, copies;
    float base, strength;

    HWY_INLINE Floats3 accel(const FieldLocals&, const Floats3& q) const {
      const auto [nx, ny, nz] = size;
      const SplineAxis x(q.x, nx, copies[0], 1), y(q.y, ny, copies[1], nx), z(q.z, nz, copies[2], nx * ny);
      std::array<Floats, 3> slices, slices_dx, slices_dy;
      for (int k = 0; k < 3; ++k) {
        std::array<Floats, 3> rows, rows_dx;
        for (int j = 0; j < 3; ++j) {
          const Ints row = z.offsets[k] + y.offsets[j];
          const std::array cells{gather(values, row + x.offsets[0]), gather(values, row + x.offsets[1]),
                                 gather(values, row + x.offsets[2])};
          rows[j] = x.value(cells);
          rows_dx[j] = x.slope(cells);
        }
        slices[k] = y.value(rows);
        slices_dx[k] = y.value(rows_dx);
        slices_dy[k] = y.slope(rows);
      }
      const Floats3 gradient{z.value(slices_dx) * float(nx * copies[0]),
                             z.value(slices_dy) * float(ny * copies[1]),
                             z.slope(slices) * float(nz * copies[2])};
      return gradient * (0.5F * strength / max(base + strength * z.value(slices), 1e-9F));
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets& assets) const {
    const Grid& grid = assets.grid(bake);
    const auto [least, most] = std::ranges::minmax(grid.values);
    if (const double index = base + strength * (strength < 0 ? most : least); !(index > 0)) {
      throw bad_input(bake.location,
                      fmt::format("the index n must stay above 0, but base + strength x '{}' falls to {:.6g}",
                                  bake.text, index));
    }
    const Vec3 times{double(copies[0]), double(copies[1]), double(copies[2])};
    const Box& own = grid.layout.bounds;
    const Vec3 margin = own.size() * (times - Vec3::all(1)) / 2;
    FieldLayout field = unit_layout(placement, Level::kUnitCube, {own.min - margin, own.max + margin});
    field.record.divisions = narrow(grid.layout.counts() * times);
    field.record.strictness = 40;  // the force kinks between cells, and the estimate sees little of a kink
    return field.with(Law{grid.values.data(), grid.layout.size, copies, float(base), float(strength)});
  }
};

// Reading a bake between its cells, and turning its values into colours.

/// The two cells on either side of a coordinate along one axis, and the second one's share.
struct Between {
  Ints first, second;
  Floats share;

  /// Past the outermost centres the edge value holds, unless the grid tiles.
  HWY_INLINE Between(Floats x, int count, bool tiles) {
    const auto size = float(count);
    x -= 0.5F;
    x = tiles ? clamp(x - size * whole_below(x * (1 / size)), 0.0F, size) : clamp(x, 0.0F, size - 1);
    first = min(to_ints(x), std::max(count - (tiles ? 1 : 2), 0));
    second = tiles ? select_ints(same(first, count - 1), 0, first + 1) : min(first + 1, count - 1);
    share = x - to_floats(first);
  }
};

/// Trilinear.
HWY_INLINE Floats read_grid(const GridView& grid, const Floats3& cell, int channel = 0) {
  const int32_t nx = grid.size[0], ny = grid.size[1], nz = grid.size[2];
  const Between x(cell.x, nx, grid.tiles), y(cell.y, ny, grid.tiles), z(cell.z, nz, grid.tiles);
  const bool has_pairs = grid.channels == 1 && !grid.tiles && nx > 1;
  const auto row = [&](Ints start) HWY_ATTR {
    if (has_pairs) {
      const auto [first, second] = gather_run<2>(grid.values, start + x.first, 1);
      return mix(first, second, x.share);
    }
    return mix(gather(grid.values + channel, (start + x.first) * grid.channels),
               gather(grid.values + channel, (start + x.second) * grid.channels), x.share);
  };
  const auto slice = [&](Ints k) HWY_ATTR {
    return mix(row((k * ny + y.first) * nx), row((k * ny + y.second) * nx), y.share);
  };
  return nz == 1 ? slice(0) : mix(slice(z.first), slice(z.second), z.share);
}

HWY_INLINE Colors color_on_ramp(const BakedColors& colors, Floats value) {
  const std::vector<Quad>& ramp = colors.ramp;
  if (colors.is_even) {
    const auto last = float(ramp.size() - 1);
    const Floats x = clamp(
        (value - ramp.front().number) * (last / (ramp.back().number - ramp.front().number)), 0.0F, last);
    const Ints entry = to_ints(min(x, last - 1));
    const auto [r0, g0, b0, at0] = gather_run<4>(ramp.data()->vector.data(), entry, 4);
    const auto [r1, g1, b1, at1] = gather_run<4>(ramp.data()->vector.data(), entry + 1, 4);
    return mix(Colors{r0, g0, b0}, Colors{r1, g1, b1}, x - to_floats(entry));
  }
  Colors color = Colors::splat(ramp.front().vector);
  for (size_t i = 1; i < ramp.size(); ++i) {
    const Quad &before = ramp[i - 1], &after = ramp[i];
    const Where is_past = value > before.number;
    if (none(is_past)) break;
    const Floats share =
        min((value - before.number) * (1 / std::max(after.number - before.number, 1e-30F)), 1.0F);
    color = select(is_past, mix(Colors::splat(before.vector), Colors::splat(after.vector), share), color);
  }
  return color;
}

/// Outside its bounds a bake is 0, unless it tiles. Points within `slack` cells of them count as inside.
HWY_NOINLINE inline void read_colors(const BakedColors& colors, const Floats3& cell, const Floats3& slack,
                                     Colors& result) {
  const GridView& grid = colors.grid;
  const Floats3 size{float(grid.size[0]), float(grid.size[1]), float(grid.size[2])};
  const Where is_inside = grid.tiles ? everywhere() : smallest(min(cell, size - cell) + slack) >= 0;
  std::array<Floats, 3> value{0.0F, 0.0F, 0.0F};
  for (int c = 0; c < std::min(grid.channels, 3); ++c)
    value[c] = zero_unless(is_inside, read_grid(grid, cell, c));
  const Floats3 vector = grid.channels == 1 ? Floats3::all(value[0]) : Floats3{value[0], value[1], value[2]};
  result = colors.ramp.empty() ? max(vector, Floats3::zero())
                               : color_on_ramp(colors, grid.channels == 1 ? value[0] : length(vector));
}

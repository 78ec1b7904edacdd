// Reading the frustum grid.

/// The sunlight that unshadowed fog scatters along `view`, for each unit of its opacity.
HWY_INLINE Colors full_sunlight(const World& world, const Floats3& view) {
  Colors sum = Colors::zero();
  for (const SunRecord& sun : world.lights.suns)
    sum +=
        Colors::splat(sun.irradiance) * Phase{world.medium.anisotropy}.eval(view, Floats3::splat(sun.toward));
  return sum;
}

struct FroxelReading {
  Floats distance;  ///< from the camera, up to which the grid serves; the rest is to be marched
  Colors share;     ///< of `full_sunlight`, up to there
};

/// At the last slice boundary within `reach` at which the columns around the pixel agree.
HWY_INLINE FroxelReading read_froxels(const FroxelGrid& grid, const Sample2& pixel, Floats reach,
                                      Where lanes) {
  const Floats x = zero_unless(lanes, pixel.u * grid.columns_a_pixel),
               y = zero_unless(lanes, pixel.v * grid.rows_a_pixel);
  const Ints column = min(to_ints(x), grid.columns - 2), row = min(to_ints(y), grid.rows - 2);
  const auto cell_before = [&](Ints boundary) HWY_ATTR {
    return (row * grid.slices + max(boundary - 1, 0)) * (FroxelGrid::kPlanes * grid.stride) + column;
  };
  const Floats served = zero_unless(lanes, gather_alike(grid.served.data(), row * grid.stride + column));
  const Ints within = to_ints(clamp(log(1 + reach * (1 / grid.near)) * (1 / grid.growth), 0.0F, served));
  const Floats agreed =
      gather_alike(&grid.cells[grid.index_of(0, 0, FroxelGrid::kAgreedPlane)], cell_before(within));
  const Ints boundary = to_ints(zero_unless(below(0, within), agreed));
  const Where is_served = below(0, boundary);
  if (none(is_served)) return {0.0F, Colors::zero()};

  const Ints cell = cell_before(boundary);
  const auto share = [&](int plane) HWY_ATTR {
    const auto [a, b] = gather_run<2>(&grid.cells[grid.index_of(0, 0, plane)], cell, 1);
    const auto [c, d] = gather_run<2>(&grid.cells[grid.index_of(1, 0, plane)], cell, 1);
    const Floats across = x - to_floats(column);
    return zero_unless(is_served, mix(mix(a, b, across), mix(c, d, across), y - to_floats(row)));
  };
  return {min(gather_alike(grid.boundaries.data(), boundary), reach), {share(0), share(1), share(2)}};
}

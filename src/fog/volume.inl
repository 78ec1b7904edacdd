// A vector of straight rays through one volume.

HWY_INLINE Floats3 to_cells(const CellMap& map, const Floats3& p) {
  return map.matrix * p + Floats3::splat(map.offset);
}

/// Extinction a metre, at points within the volume.
HWY_INLINE Floats density_at(const Volume& volume, const Floats3& p) {
  Floats density = volume.density;
  if (volume.grid.values) {
    const Float3x3& m = volume.cells.matrix;
    const Floats3 cell = p * Floats3{m[0][0], m[1][1], m[2][2]} + Floats3::splat(volume.cells.offset);
    density = clamp(density * read_grid(volume.grid, cell), 0.0F, 1e30F);
  }
  if (volume.fade_rate == 0) return density;
  const Floats depth = volume.is_sphere
                           ? volume.half[0] - length(p)
                           : smallest(min(p - Floats3::splat(volume.low), Floats3::splat(volume.high) - p));
  return density * clamp(depth * volume.fade_rate, 0.0F, 1.0F);
}

HWY_INLINE Colors tint_at(const VolumeTint& tint, const Floats3& p) {
  if (!tint.baked) return Colors::splat(tint.factor);
  Colors color;
  read_colors(*tint.baked, to_cells(tint.cells, p), Floats3::all(1e-3F), color);
  return min(color * Colors::splat(tint.factor), Colors::all(kEndless));
}

/// How finely to step through volumes. Thin smoke takes few steps for each cell, and thick smoke more.
struct Stepping {
  Floats fewest, most;  ///< for each cell
  Floats depth;         ///< between those, the optical depth of a step through the thickest part
  Floats jitter;        ///< how far into each step the density is read
};

struct Crossing {
  const Volume* volume;
  Spans<float> span;          ///< empty in the lanes that miss it
  Floats3 origin, direction;  ///< in the volume's own coordinates

  /// False if all lanes miss it.
  HWY_INLINE bool find(const Volume& of, const TwoFloat3& from, const Floats3& heading, Floats reach,
                       Where lanes) {
    // Most rays pass far off, or head away.
    const Floats3 arm = from - splat(of.centre);
    const Floats along = clamp(-dot(arm, heading), 0.0F, reach);
    const Floats3 miss = arm + heading * along;
    lanes = lanes & (dot(miss, miss) <= square(of.radius + 1e-6F * along));
    if (none(lanes)) return false;

    volume = &of;
    origin = of.own_from_world * arm;
    direction = of.own_from_world * heading;
    span = of.is_sphere ? ball_span(origin, direction, of.half[0] * of.half[0])
                        : box_span(origin, direction, Floats3::splat(of.half));
    span = span.within({0.0F, reach});
    lanes = lanes & (span.first < span.last);
    span = {select(lanes, span.first, kEndless), select(lanes, span.last, -kEndless)};
    return any(lanes);
  }

  HWY_INLINE Floats3 at(Floats distance) const { return origin + direction * distance; }

  HWY_INLINE Floats steps_a_metre(const Stepping& stepping) const {
    const Floats cells = length(direction * Floats3::splat(volume->steps_a_unit));
    return clamp(volume->peak / stepping.depth, stepping.fewest * cells, stepping.most * cells);
  }

  /// How far on from a point of no density there is certainly none.
  HWY_INLINE Floats clear_after(const Floats3& p) const {
    if (!volume->grid.values) return 0.0F;
    constexpr float kBlock = 1.0F / EmptySpace::kBlockSide;
    const EmptySpace& space = volume->empty_space;
    const Float3x3& m = volume->cells.matrix;
    const Floats3 rate{m[0][0] * kBlock, m[1][1] * kBlock, m[2][2] * kBlock};
    const Floats3 place = p * rate + Floats3::splat(volume->cells.offset) * kBlock;
    const auto block = [&](int axis) HWY_ATTR {
      return to_ints(clamp(place[axis], 0.0F, float(space.blocks[axis] - 1)));
    };
    const Ints i = block(0), j = block(1), k = block(2);
    // Interpolation carries density half a cell out of its block.
    const Floats half = gather(space.clearances.data(), (k * space.blocks[1] + j) * space.blocks[0] + i) -
                        (0.5F + 0.51F * kBlock);
    const Floats3 off = place - Floats3{to_floats(i), to_floats(j), to_floats(k)} - Floats3::all(0.5F),
                  heading = direction * rate;
    const auto exit = [&](int axis) HWY_ATTR {
      return (half - select(heading[axis] < 0, -off[axis], off[axis])) / max(abs(heading[axis]), 1e-24F);
    };
    return zero_unless(largest(abs(off)) < half, min(exit(0), min(exit(1), exit(2))));
  }
};

/// At least one, and at most what a float can count.
HWY_INLINE Floats whole_steps(Floats wanted) { return 1 + floor(clamp(wanted, 0.0F, 1e6F)); }

// Where a step first crosses an edge of a field.

/// A level at a place along an arc, and its slope by the arc's own parameter.
struct Sounding {
  Floats t, value, slope;
};

HWY_INLINE Sounding select(Where where, const Sounding& yes, const Sounding& no) {
  return {select(where, yes.t, no.t), select(where, yes.value, no.value), select(where, yes.slope, no.slope)};
}

/// An arc with what every edge test wants to know of it.
struct Stride {
  Arc arc;
  Floats3 chord, first_velocity, last_velocity;

  HWY_INLINE void complete(const Floats3& direction, const Bending& step) {
    arc.fit(direction, step);
    first_velocity = direction * arc.scale;
    chord = first_velocity + step.drift * arc.scale;
    last_velocity = first_velocity + step.turn * arc.scale;
  }
};

/// Follows one level of one field along a stride.
class EdgeSearch {
 public:
  HWY_INLINE EdgeSearch(const Stride& stride, const FieldLocals& locals, Level level)
      : stride_(stride), locals_(locals), field_(*locals.field), level_(level) {}

  /// The first t at which the level is a little below `low` or above `high`; 2 where there is none.
  HWY_INLINE Floats first_exit(Where lanes, Floats low, Floats high) const {
    const Floats floor = low - slack_at(low), ceiling = high + slack_at(high);
    const Sounding start = sound(0.0F, Floats3::zero(), stride_.first_velocity);
    Sounding end = sound(1.0F, stride_.chord, stride_.last_velocity);

    // The level may also leave and come back within the step, around its one turning point.
    const Where dips = (start.slope < 0) & (end.slope > 0) & (low > -kEndless);
    const Where peaks = (start.slope > 0) & (end.slope < 0) & (high < kEndless);
    if (any(lanes & (dips | peaks))) {
      seek_turn(lanes & (dips | peaks), select(dips, -1.0F, 1.0F), select(dips, floor, ceiling), start, end);
    }
    const Where sinks = end.value < floor, leaves = lanes & (sinks | (end.value > ceiling));
    if (none(leaves)) return 2.0F;
    Floats t;
    solve(leaves, select(sinks, -1.0F, 1.0F), select(sinks, floor, ceiling),
          slack_at(select(sinks, low, high)), start, end, t);
    return select(leaves, t, 2.0F);
  }

 private:
  static constexpr int kMostRounds = 40;

  HWY_INLINE Floats slack_at(Floats edge) const { return abs(edge) * field_.slack_share + field_.slack; }

  HWY_INLINE Sounding sound(Floats t, const Floats3& offset, const Floats3& velocity) const {
    const LevelAt at = level_at(level_, field_, locals_.q + to_local(field_, offset));
    return {t, at.value, dot(at.gradient, to_local(field_, velocity))};
  }
  HWY_INLINE Sounding sound(Floats t) const {
    return sound(t, stride_.arc.offset(t), stride_.arc.heading(t) * stride_.arc.scale);
  }

  /// Moves `end` back to a point past `bound`, if the turn reaches one. `sign` is 1 for a peak.
  HWY_NOINLINE void seek_turn(const Where& lanes, const Floats& sign, const Floats& bound,
                              const Sounding& start, Sounding& end) const {
    Sounding a = start, b = end;
    Where seeking = lanes;
    for (int round = 0; round < kMostRounds; ++round) {
      // The tangents at a and b meet beyond the turn, so the turn cannot reach further than they do.
      const Floats width = b.t - a.t, spread = 1 / (a.slope - b.slope);
      const Floats meet = clamp((b.value - a.value - b.slope * width) * spread, 0.0F, width);
      const Floats furthest = a.value + a.slope * (round == 0 ? width : meet);
      seeking = seeking & (sign * (furthest - bound) > 0) & (width > 1e-6F * b.t);
      if (none(seeking)) return;
      // Where the slope passes zero is exact for a sphere, and where the tangents meet for a corner.
      const Sounding middle = sound(a.t + (round % 2 == 0 ? a.slope * spread * width : meet));
      const Where found = seeking & (sign * (middle.value - bound) > 0), rising = sign * middle.slope > 0;
      end = select(found, middle, end);
      a = select(rising, middle, a);
      b = select(rising, b, middle);
      seeking = seeking & !found;
    }
  }

  /// Newton's method from a parabola's root, falling back on halving, until the level is at `target`.
  HWY_NOINLINE void solve(const Where& lanes, const Floats& sign, const Floats& target, const Floats& slack,
                          const Sounding& start, const Sounding& end, Floats& t) const {
    const Floats gap = sign * (target - start.value), slope = sign * start.slope * end.t;
    const Floats bow = sign * (end.value - start.value) - slope;
    const Floats root = sqrt(max(slope * slope + 4 * bow * gap, 0.0F));
    Floats before = 0.0F, after = end.t;
    t = after * clamp(select(slope > 0, 2 * gap, root - slope) / select(slope > 0, slope + root, 2 * bow),
                      0.0F, 1.0F);

    // On a sphere's parabola, a short Newton step is known to land well without looking.
    const Floats3 velocity = to_local(field_, stride_.first_velocity);
    const Floats bowing = level_ == Level::kSphere ? 3 * dot(velocity, velocity) : kEndless;
    Where solving = lanes;
    for (int round = 0; round < kMostRounds && any(solving); ++round) {
      const Sounding here = sound(t);
      const Floats miss = here.value - target, change = miss / here.slope, next = t - change;
      before = select(sign * miss > 0, before, t);
      after = select(sign * miss > 0, t, after);
      solving = solving & (abs(miss) > 0.5F * slack) & (after - before > 2e-7F * after);
      const Where sound_step = (next >= before) & (next <= after) & (sign * here.slope > 0);
      t = select(solving, select(sound_step, next, 0.5F * (before + after)), t);
      solving = solving & !(sound_step & ((change * change * bowing < slack) | (abs(change) < 2e-7F * t)));
    }
  }

  const Stride& stride_;
  const FieldLocals& locals_;
  const FieldRecord& field_;
  Level level_;
};

/// For lanes that are all outside the field.
HWY_NOINLINE inline void cut_at_entry(const Stride& stride, const FieldLocals& locals, const Where& lanes,
                                      Floats& cut) {
  const FieldRecord& field = *locals.field;
  cut = min(cut, EdgeSearch(stride, locals, field.outline).first_exit(lanes, field.outer, kEndless));
}

HWY_NOINLINE inline void cut_at_planes(const Stride& stride, const FieldLocals& locals, const Where& lanes,
                                       Floats& cut) {
  const FieldRecord& field = *locals.field;
  // A box's force kinks where the nearest point passes from a face to an edge.
  const bool is_box = field.outline == Level::kBoxDistance;
  for (int axis = is_box ? 0 : 1; axis < (is_box ? 3 : 2); ++axis) {
    Floats low = locals.low, high = locals.high;
    if (is_box) {
      const Floats side = locals.side[axis], half = field.half[axis];
      low = select(side < 0, -kEndless, select(side > 0, half, -half));
      high = select(side > 0, kEndless, select(side < 0, -half, half));
    }
    const Where felt = is_box ? lanes & (locals.outline.value > 0) : lanes;
    cut = min(cut, EdgeSearch(stride, locals, Level(int(Level::kX) + axis)).first_exit(felt, low, high));
  }
}

/// Whether all lanes are in a round field, and further from the edges of their bands than a step can take
/// them.
HWY_INLINE bool is_clear_of_edges(const FieldLocals& locals, Floats step, Where lanes) {
  if (!locals.field->is_round) return false;
  const Floats reach = 1.01F * step + 1e-5F * locals.radius, nearest = locals.radius - reach;
  return none(lanes & !(locals.inside & (nearest * abs(nearest) > locals.low) &
                        (square(locals.radius + reach) < locals.high)));
}

/// For a field that some lanes are in.
HWY_INLINE void cut_at_edges(const Stride& stride, const FieldLocals& locals, Where lanes, Floats& cut) {
  const FieldRecord& field = *locals.field;
  const bool banded = field.banding == field.outline;
  const Floats low = select(locals.inside, banded ? locals.low : -kEndless, field.outer);
  const Floats high = select(locals.inside, banded ? min(locals.high, field.outer) : field.outer, kEndless);
  cut = min(cut, EdgeSearch(stride, locals, field.outline).first_exit(lanes, low, high));
  if (!banded || field.outline == Level::kBoxDistance)
    cut_at_planes(stride, locals, lanes & locals.inside, cut);
}

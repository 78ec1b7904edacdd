// The tracer's loop: find the fields, try a step, cut it at the first edge, move.

HWY_INLINE Floats load(const Packet::Row& row) { return Floats::load(row.data()); }
HWY_INLINE Floats3 load(const Packet::Rows& rows) { return {load(rows[0]), load(rows[1]), load(rows[2])}; }
HWY_INLINE void store(Floats value, Packet::Row& row) { value.store(row.data()); }
HWY_INLINE void store(const Floats3& value, Packet::Rows& rows) {
  for (int axis = 0; axis < 3; ++axis) store(value[axis], rows[axis]);
}

class Stepper {
 public:
  HWY_INLINE Stepper(const FieldTable& table, const StepLimits& limits, Packet& packet, void* scratch)
      : table_(table), limits_(limits), packet_(packet), around_(table, scratch) {}

  /// Returns the lanes that moved past their `clear_until`.
  HWY_INLINE Where step() {
    start_ = {load(packet_.position), load(packet_.position_rest)};
    const Floats3 direction = load(packet_.direction);
    const Floats length_so_far = load(packet_.length), left = load(packet_.reach) - length_so_far;
    Floats state = load(packet_.state);
    const auto flying = [&]() HWY_ATTR { return equal(state, LaneState::kFlying); };

    around_.gather(start_, flying());
    Where bent = first_lanes<float>(0);
    Floats longest = left, strictness = 1.0F;
    for (const FieldLocals& locals : around_) {
      state = select(locals.inside & (locals.outline.value <= locals.field->absorbing), LaneState::kAbsorbed,
                     state);
      longest = select(locals.inside, min(longest, safe_step(locals, direction, limits_.boldness)), longest);
      strictness = max(strictness, zero_unless(locals.inside, strictness_at(locals, direction)));
      bent = bent | locals.inside;
    }
    state = select(flying() & (left <= 0), LaneState::kReachedEnd, state);
    state = select(flying() & (load(packet_.steps) >= limits_.most_steps), LaneState::kOutOfSteps, state);
    bent = bent & flying();

    // Outside all fields, one straight step reaches past them all.
    const Ball& all = table_.nodes[0].ball;
    const Floats past_all = dot(Floats3::splat(all.centre) - start_.high, direction) + all.radius;
    Arc& arc = stride_.arc;
    arc.scale = select(bent, min(longest, load(packet_.step)), clamp(past_all, 0.0F, left));
    arc.c = {direction, Floats3::zero(), Floats3::zero(), Floats3::zero(), Floats3::zero()};
    const Where accepted = any(bent) ? flying() & try_bending(bent, strictness) : flying();

    const Floats cut = first_edge(accepted, bent);
    state = select(accepted & !bent & (cut > 1), LaneState::kLeftFields, state);
    const Where moves = accepted & flying();
    const Floats share = min(cut, 1.0F), distance = arc.scale * share;
    move(moves, share);
    const Floats length_now = select(distance >= left, load(packet_.reach), length_so_far + distance);
    store(select(moves, length_now, length_so_far), packet_.length);
    store(load(packet_.steps) + zero_unless(flying(), 1), packet_.steps);
    store(state, packet_.state);

    const Where shown = moves & (length_now >= load(packet_.clear_until));
    if (any(shown)) record(share, length_so_far);
    return shown;
  }

 private:
  /// Chooses the next step's length too. Returns the lanes whose error is small enough.
  HWY_INLINE Where try_bending(Where bent, Floats strictness) {
    const Floats h = stride_.arc.scale, planned = load(packet_.step);
    const Floats error = bend(around_, bent, stride_.arc) * strictness * (1 / limits_.error);
    const Where accepted = error <= 1;
    const Floats next = h * clamp(0.8F / sqrt(sqrt(error)), 0.2F, 5.0F);
    store(select(bent, next, planned), packet_.step);
    return accepted;
  }

  /// The share of the step at which it crosses its first edge; 2 where it crosses none.
  HWY_INLINE Floats first_edge(Where lanes, Where bent) {
    Floats cut = 2.0F;
    refracting_ = 0;
    if (none(lanes)) return cut;
    stride_.complete();
    for (const FieldLocals& locals : around_) {
      cut_at_edges(stride_, locals, lanes, cut);
      if (locals.field->refracts) around_.spare()[refracting_++] = uint32_t(locals.field - table_.fields);
    }
    if (around_.end() - around_.begin() == ptrdiff_t{table_.field_count}) return cut;

    // Other fields matter if they touch the chord, widened by the sagitta. A straight one shortens as it
    // goes.
    const Floats3& chord = stride_.chord;
    const Floats inverse = 1 / max(dot(chord, chord), 1e-37F),
                 margin = stride_.arc.sagitta() + 1e-6F * stride_.arc.scale;
    Floats furthest = 1.0F;
    const auto touches = [&](const Ball& ball) HWY_ATTR {
      const Floats3 to_centre = Floats3::splat(ball.centre) - start_.high;
      const Floats3 miss = to_centre - chord * clamp(dot(to_centre, chord) * inverse, 0.0F, furthest);
      return lanes & (dot(miss, miss) <= (ball.radius + margin) * (ball.radius + margin));
    };
    walk_fields(table_, chord, touches, [&](uint32_t index) HWY_ATTR {
      if (around_.includes(index)) return;
      const FieldRecord& field = table_.fields[index];
      FieldLocals locals;
      locals.field = &field;
      locals.q = to_local(field, start_);
      cut_at_entry(stride_, locals, lanes, cut);
      furthest = select(bent, 1.0F, min(cut, 1.0F));
      if (field.refracts) around_.spare()[refracting_++] = index;
    });
    return cut;
  }

  HWY_INLINE void move(Where lanes, Floats share) {
    if (none(lanes)) return;
    const Arc& arc = stride_.arc;
    const TwoFloat3 heading{arc.c[0], load(packet_.direction_rest)};
    TwoFloat3 p = select(lanes, moved(start_, heading, arc.scale * share, arc.drift(share)), start_);
    TwoFloat3 direction = select(lanes, turned(heading, arc.turn(share)), heading);
    end_ = p;
    if (refracting_ > 0) refract(table_, {around_.spare(), refracting_}, lanes, start_, p, direction);
    store(p.high, packet_.position);
    store(p.rest, packet_.position_rest);
    store(direction.high, packet_.direction);
    store(direction.rest, packet_.direction_rest);
  }

  HWY_INLINE void record(Floats share, Floats start_length) {
    Packet::Step& last = packet_.last;
    store(start_.high, last.start);
    store(start_.rest, last.start_rest);
    store(end_.high, last.end);
    store(end_.rest, last.end_rest);
    for (size_t i = 0; i < last.coefficients.size(); ++i) store(stride_.arc.c[i], last.coefficients[i]);
    store(stride_.arc.scale, last.scale);
    store(share, last.share);
    store(start_length, last.start_length);
  }

  const FieldTable& table_;
  const StepLimits& limits_;
  Packet& packet_;
  Surroundings around_;
  TwoFloat3 start_, end_;  ///< of the step, before any reflection moves it
  Stride stride_;
  uint32_t refracting_ = 0;  ///< fields near this step, listed in `around_.spare()`
};

LaneEvents advance(const FieldTable& fields, const StepLimits& limits, int fewest, Packet& packet,
                   void* scratch) {
  Stepper stepper(fields, limits, packet, scratch);
  while (true) {
    const uint32_t moved = to_bits(stepper.step());
    const Floats state = load(packet.state);
    if (moved != 0 || std::popcount(to_bits(equal(state, LaneState::kFlying))) <= fewest) {
      return {moved, to_bits(state > LaneState::kFlying)};
    }
  }
}

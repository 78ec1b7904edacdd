// One step among the fields: find them, try a step, cut it at the first edge, move.

/// A RayStatus on lanes, and the two that a ray has on its way.
struct Status {
  static constexpr auto kHit = float(RayStatus::kHit), kEscaped = float(RayStatus::kEscaped),
                        kAbsorbed = float(RayStatus::kAbsorbed), kOutOfSteps = float(RayStatus::kOutOfSteps);
  static constexpr float kFlying = -1;
  static constexpr float kLeftFields = -2;  ///< no field lies ahead, within reach
};

struct Flights {
  TwoFloat3 position, direction;
  Floats status;
  Floats length, reach;  ///< so far, and at most
  Floats step;           ///< the next one to try
  Floats steps;

  HWY_INLINE Where are_flying() const { return equal(status, Status::kFlying); }
};

/// The way that a step went: its arc, from 0 to `share`.
struct CurveSegment : Stride {
  Where lanes;      ///< that moved
  Where is_kinked;  ///< refracted or reflected at its end
  TwoFloat3 start;
  Floats share, start_length;

  HWY_INLINE Floats size() const { return arc.scale * share; }
};

class Stepper {
 public:
  HWY_INLINE Stepper(const Tracer::Scene& scene, void* scratch)
      : scene_(scene), table_(scene.fields), around_(table_, scratch) {}

  /// No lane's way depends on what the others hold.
  HWY_INLINE CurveSegment& step(Flights& flights) {
    const TwoFloat3& start = curve_.start = flights.position;
    const Floats3 direction = flights.direction.high;
    const Floats left = flights.reach - flights.length;
    Floats& status = flights.status;

    around_.gather(start, flights.are_flying());
    Where bent = nowhere();
    Floats longest = left, strictness = 1.0F;
    for (const FieldLocals& locals : around_) {
      status = select(locals.inside & (locals.outline.value <= locals.field->absorbing), Status::kAbsorbed,
                      status);
      longest = select(locals.inside, min(longest, safe_step(locals, direction, scene_.boldness)), longest);
      strictness = max(strictness, zero_unless(locals.inside, strictness_at(locals, direction)));
      bent = bent | locals.inside;
    }
    status = select(flights.are_flying() & (left <= 0), Status::kEscaped, status);
    status = select(flights.are_flying() & (flights.steps >= scene_.most_steps), Status::kOutOfSteps, status);
    bent = bent & flights.are_flying();

    // Outside all fields, one straight step reaches past them all.
    const Ball& all = table_.nodes[0].ball;
    const Floats past_all = dot(Floats3::splat(all.centre) - start.high, direction) + all.radius;
    Arc& arc = curve_.arc;
    arc.scale = select(bent, min(longest, flights.step), clamp(past_all, 0.0F, left));
    arc.c = {direction, Floats3::zero(), Floats3::zero(), Floats3::zero(), Floats3::zero()};
    Where accepted = flights.are_flying();
    if (any(bent)) accepted = accepted & try_bending(bent, strictness, flights.step);

    const Floats cut = first_edge(accepted, bent);
    status = select(accepted & !bent & (cut > 1), Status::kLeftFields, status);
    curve_.lanes = accepted & flights.are_flying();
    curve_.share = min(cut, 1.0F);
    curve_.start_length = flights.length;
    // A ray that starts in a field has no step of approach to leave out.
    flights.steps =
        select(bent, max(flights.steps, 0.0F), flights.steps) + zero_unless(flights.are_flying(), 1);
    if (any(curve_.lanes)) move(flights, left);
    return curve_;
  }

 private:
  /// Chooses the next step's length too. Returns the lanes whose error is small enough.
  HWY_INLINE Where try_bending(Where bent, Floats strictness, Floats& next) {
    const Floats error = bend(around_, bent, curve_.arc) * strictness * (1 / scene_.step_error);
    next = select(bent, curve_.arc.scale * clamp(0.8F / sqrt(sqrt(error)), 0.2F, 5.0F), next);
    return error <= 1;
  }

  /// The share of the step at which it crosses its first edge; 2 where it crosses none.
  HWY_INLINE Floats first_edge(Where lanes, Where bent) {
    Floats cut = 2.0F;
    refracting_ = 0;
    if (none(lanes)) return cut;
    curve_.complete();
    for (const FieldLocals& locals : around_) {
      cut_at_edges(curve_, locals, lanes, cut);
      if (locals.field->refracts) around_.spare()[refracting_++] = uint32_t(locals.field - table_.fields);
    }
    if (around_.end() - around_.begin() == ptrdiff_t{table_.field_count}) return cut;

    // Other fields matter if they touch the chord, widened by the sagitta. A straight one shortens as it
    // goes.
    const Floats3& chord = curve_.chord;
    const Floats inverse = 1 / max(dot(chord, chord), 1e-37F),
                 margin = curve_.arc.sagitta() + 1e-6F * curve_.arc.scale;
    Floats furthest = 1.0F;
    const auto touches = [&](const Ball& ball) HWY_ATTR {
      const Floats3 to_centre = Floats3::splat(ball.centre) - curve_.start.high;
      const Floats3 miss = to_centre - chord * clamp(dot(to_centre, chord) * inverse, 0.0F, furthest);
      return lanes & (dot(miss, miss) <= (ball.radius + margin) * (ball.radius + margin));
    };
    walk_fields(table_, chord, touches, [&](uint32_t index) HWY_ATTR {
      if (around_.includes(index)) return;
      const FieldRecord& field = table_.fields[index];
      FieldLocals locals;
      locals.field = &field;
      locals.q = to_local(field, curve_.start);
      cut_at_entry(curve_, locals, lanes, cut);
      furthest = select(bent, 1.0F, min(cut, 1.0F));
      if (field.refracts) around_.spare()[refracting_++] = index;
    });
    return cut;
  }

  HWY_INLINE void move(Flights& flights, Floats left) {
    const Arc& arc = curve_.arc;
    const Where lanes = curve_.lanes;
    const Floats size = curve_.size();
    flights.position =
        select(lanes, moved(curve_.start, flights.direction, size, arc.drift(curve_.share)), curve_.start);
    flights.direction = select(lanes, turned(flights.direction, arc.turn(curve_.share)), flights.direction);
    flights.length =
        select(lanes, select(size >= left, flights.reach, flights.length + size), flights.length);
    curve_.is_kinked = refracting_ > 0 ? lanes : nowhere();
    if (refracting_ == 0) return;
    refract(table_, {around_.spare(), refracting_}, curve_.is_kinked, curve_.start, flights.position,
            flights.direction);
  }

  const Tracer::Scene& scene_;
  const FieldTable& table_;
  Surroundings around_;
  CurveSegment curve_;
  uint32_t refracting_ = 0;  ///< fields near this step, listed in `around_.spare()`
};

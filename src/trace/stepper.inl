// One step among the fields: find them, try a step, cut it at the first edge, move.

/// A RayStatus on lanes, and the two that a ray has on its way.
struct Status {
  static constexpr auto kHit = float(RayStatus::kHit), kEscaped = float(RayStatus::kEscaped),
                        kAbsorbed = float(RayStatus::kAbsorbed), kOutOfSteps = float(RayStatus::kOutOfSteps);
  static constexpr float kFlying = -1;
  static constexpr float kLeftFields = -2;  ///< no field lies ahead, within reach
};

struct RayStates {
  TwoFloat3 position, direction;
  Floats status;
  Floats length, reach;  ///< so far, and at most
  Floats step;           ///< the next one to try
  Floats ideal;          ///< what the last accepted one should have been
  Floats steps;

  HWY_INLINE Where are_flying() const { return equal(status, Status::kFlying); }
  HWY_INLINE void end(Where lanes, float as) { status = select(lanes & are_flying(), as, status); }
};

/// The way that a step went: its arc, from 0 to `share`.
struct CurveSegment : Stride {
  Where lanes;      ///< that moved
  Where is_kinked;  ///< refracted or reflected at its end
  TwoFloat3 start;
  Floats share, start_length;
  Floats jump;  ///< at a kink, the index before it over the index after

  HWY_INLINE Floats size() const { return arc.scale * share; }
};

/// A step has four phases, which are called in order. No lane's way depends on what the others hold.
class Stepper {
 public:
  HWY_INLINE Stepper(const Tracer::Scene& scene, void* scratch)
      : scene_(scene),
        table_(scene.fields),
        around_(table_, scratch),
        wants_curves_(!scene.geometry.empty() || scene.polyline_stray >= 0 || table_.is_forward) {
    curve_.jump = 1.0F;
  }

  /// Finds the fields that each lane is in, and the length to try.
  HWY_INLINE void size(RayStates& rays) {
    const TwoFloat3& start = curve_.start = rays.position;
    const Floats3& direction = rays.direction.high;
    const Floats left = rays.reach - rays.length;
    Floats status = rays.status;

    around_.gather(start, rays.are_flying());
    Where bent = nowhere(), in_lone = nowhere(), in_space = nowhere();
    Floats longest = left, strictness = 1.0F;
    for (const FieldLocals& locals : around_) {
      status = select(locals.inside & (locals.outline.value <= locals.field->absorbing), Status::kAbsorbed,
                      status);
      longest = select(locals.inside, min(longest, safe_step(locals, direction, scene_.boldness)), longest);
      strictness = max(strictness, zero_unless(locals.inside, strictness_at(locals, direction)));
      in_space = in_space | (locals.field->is_central ? bent & locals.inside : locals.inside);
      bent = bent | locals.inside;
      if (locals.field->is_lone) in_lone = in_lone | locals.inside;
    }
    rays.status = status;
    rays.end(left <= 0, Status::kEscaped);
    rays.end(rays.steps >= scene_.max_steps, Status::kOutOfSteps);
    bent_ = bent & rays.are_flying();
    in_space_ = bent_ & in_space;
    in_lone_ = in_lone;
    strictness_ = strictness;

    // Outside all fields, one straight step reaches past them all.
    const Ball& all = table_.nodes[0].ball;
    const Floats past_all = dot(Floats3::splat(all.centre) - start.high, direction) + all.radius;
    curve_.arc.scale = select(bent_, min(longest, rays.step), clamp(past_all, 0.0F, left));
  }

  /// Integrates over that length.
  HWY_INLINE void bend(const RayStates& rays) {
    const Floats3& direction = rays.direction.high;
    const Floats& h = curve_.arc.scale;
    bool is_first = true;
    const auto use = [&](Where lanes, const auto& compute) HWY_ATTR {
      if (std::exchange(is_first, false)) return compute(bending_);
      Bending some;
      compute(some);
      bending_ = select(lanes, some, bending_);
    };
    if (any(in_space_))
      use(in_space_, [&](Bending& step) HWY_ATTR { bend_in_space(around_, direction, h, step); });
    for (const FieldLocals& locals : around_) {
      const Where in_plane = locals.inside & bent_ & !in_space_;
      if (none(in_plane)) continue;
      const auto bend_by = [&]<class Law>(const Law& law) HWY_ATTR {
        if constexpr (Central<Law>)
          use(in_plane, [&](Bending& step) HWY_ATTR { bend_in_plane(locals, law, direction, h, step); });
      };
      if (locals.is_folded) {
        bend_by(folded_law_of(*locals.field));
      } else {
        with_law(kFieldTypes, *locals.field, bend_by);
      }
    }
    if (is_first || any(rays.are_flying() & !bent_)) {
      const Floats3 zero = Floats3::zero();
      use(!bent_, [&](Bending& step) HWY_ATTR { step = {zero, zero, zero, zero, 0.0F}; });
    }
  }

  /// Rejects the step where it errs too much, and cuts it back to the first edge that it crosses.
  HWY_INLINE void cut(RayStates& rays) {
    const Floats error2 = bending_.error2 * square(strictness_ * scene_.inverse_step_error);
    const Where accepted = rays.are_flying() & (error2 <= 1);
    plan_next_step(rays, curve_.arc.scale * clamp(0.8F * inverse_eighth_root(error2), 0.2F, 5.0F), accepted);

    const Floats share = first_edge(rays.direction.high, accepted);
    rays.end(accepted & !bent_ & (share > 1), Status::kLeftFields);
    curve_.lanes = accepted & rays.are_flying();
    curve_.share = min(share, 1.0F);
    curve_.start_length = rays.length;
    // A ray that starts in a field has no step of approach to leave out.
    rays.steps = select(bent_, max(rays.steps, 0.0F), rays.steps) + zero_unless(rays.are_flying(), 1);
  }

  /// Returns the way that the lanes went.
  HWY_INLINE CurveSegment& move(RayStates& rays) {
    const Arc& arc = curve_.arc;
    const Where lanes = curve_.lanes;
    if (none(lanes)) return curve_;
    const Floats size = curve_.size(), left = rays.reach - rays.length;
    Floats3 drift = bending_.drift * size, turn = bending_.turn;
    if (const Where is_cut = lanes & (curve_.share < 1); any(is_cut)) {
      drift = select(is_cut, arc.drift(curve_.share), drift);
      turn = select(is_cut, arc.turn(curve_.share), turn);
    }
    // The rounding of a long step could move the ray by a good part of a small field that lies ahead.
    rays.position = select(lanes, curve_.start + (rays.direction.high * size + drift), curve_.start);
    if (const Where is_long = lanes & (size * (1.0F / 16) > table_.finest); any(is_long))
      rays.position = select(is_long, moved(curve_.start, rays.direction, size, drift), rays.position);
    rays.direction = select(lanes, turned(rays.direction, turn), rays.direction);
    rays.length = select(lanes, select(size >= left, rays.reach, rays.length + size), rays.length);
    const std::span refracting(around_.spare(), refracting_);
    curve_.is_kinked = nowhere();
    for (const uint32_t index : refracting) {
      const FieldRecord& field = table_.fields[index];
      curve_.is_kinked =
          curve_.is_kinked | (lanes & (is_within(field, curve_.start) ^ is_within(field, rays.position)));
    }
    if (any(curve_.is_kinked))
      refract(table_, refracting, curve_.is_kinked, curve_.start, rays.position, rays.direction, curve_.jump);
    return curve_;
  }

  /// How much ln n has risen along the last step, before any kink at its end: the integral of a.v, by Gauss's
  /// rule. That holds even for pushes that have no index.
  HWY_NOINLINE void find_index_rise(Floats& rise) const {
    rise = 0.0F;
    for (const auto& [node, weight] :
         {std::pair(0.1127017F, 5.0F / 18), {0.5F, 8.0F / 18}, {0.8872983F, 5.0F / 18}}) {
      const Floats t = node * curve_.share;
      const Floats3 heading = curve_.arc.heading(t);
      rise += weight * dot(around_.accel(curve_.arc.offset(t), heading), heading);
    }
    rise = zero_unless(curve_.lanes, rise * curve_.size());
  }

 private:
  /// To within a few percent, from the exponent: a float's bits are nearly its logarithm.
  static HWY_INLINE Floats inverse_eighth_root(Floats x) {
    constexpr uint32_t kOne = 0x3F7A0000;  // a little low, which halves the worst error
    return bit_cast<float>(kOne + kOne / 8 - shift_right<3>(bit_cast<uint32_t>(abs(x))));
  }

  /// On the way into a strong field, each ideal step is shorter than the last. Carrying that trend on saves
  /// most rejections (Gustafsson, "Control-theoretic techniques for stepsize selection", 1994).
  HWY_INLINE void plan_next_step(RayStates& rays, Floats ideal, Where accepted) const {
    const Floats trend = select(accepted & (rays.ideal > 0), clamp(ideal / rays.ideal, 0.5F, 1.0F), 1.0F);
    rays.step = select(bent_, ideal * trend, rays.step);
    rays.ideal = select(accepted, zero_unless(bent_, ideal), rays.ideal);
  }

  /// The share of the step at which it crosses its first edge; 2 where it crosses none.
  HWY_INLINE Floats first_edge(const Floats3& direction, Where lanes) {
    Floats cut = 2.0F;
    refracting_ = 0;
    if (none(lanes)) return cut;
    // No other field can be met before leaving a lone one.
    const Where is_open = lanes & !in_lone_;
    const bool is_clear = none(is_open) && is_clear_of_edges(*around_.begin(), curve_.arc.scale, lanes);
    if (!is_clear || wants_curves_) curve_.complete(direction, bending_);
    if (is_clear) return cut;
    for (const FieldLocals& locals : around_) {
      cut_at_edges(curve_, locals, lanes, cut);
      if (locals.field->refracts) around_.spare()[refracting_++] = uint32_t(locals.field - table_.fields);
    }
    if (none(is_open) || around_.end() - around_.begin() == ptrdiff_t{table_.field_count}) return cut;

    // Other fields matter if they touch the chord, widened by the sagitta. A straight one shortens as it
    // goes.
    const Floats3& chord = curve_.chord;
    const Floats inverse = 1 / max(dot(chord, chord), 1e-37F),
                 margin = curve_.arc.rough_sagitta() + 1e-6F * curve_.arc.scale;
    Floats furthest = 1.0F;
    const auto touches = [&](const Ball& ball) HWY_ATTR {
      const Floats3 to_centre = Floats3::splat(ball.centre) - curve_.start.high;
      const Floats3 miss = to_centre - chord * clamp(dot(to_centre, chord) * inverse, 0.0F, furthest);
      return lanes & (dot(miss, miss) <= (ball.radius + margin) * (ball.radius + margin));
    };
    const auto enter = [&](uint32_t index) HWY_ATTR {
      around_.expect(index);
      const FieldRecord& field = table_.fields[index];
      FieldLocals locals;
      locals.field = &field;
      locals.q = to_local(field, curve_.start);
      cut_at_entry(curve_, locals, lanes, cut);
      furthest = select(bent_, 1.0F, min(cut, 1.0F));
      if (field.refracts) around_.spare()[refracting_++] = index;
    };
    if (table_.field_count > kFlatList) {
      walk_fields(table_, chord, touches, [&](uint32_t index) HWY_ATTR {
        if (!around_.includes(index)) enter(index);
      });
      return cut;
    }
    uint32_t near = fields_near(table_, curve_.start.high, chord, margin, lanes);
    for (const FieldLocals& locals : around_) near &= ~(1U << (locals.field - table_.fields));
    for (; near != 0; near &= near - 1) {
      const auto index = uint32_t(std::countr_zero(near));
      if (any(touches(table_.fields[index].ball))) enter(index);
    }
    return cut;
  }

  const Tracer::Scene& scene_;
  const FieldTable& table_;
  Surroundings around_;
  bool wants_curves_;  ///< or else a step's arc is fitted only near an edge
  Where bent_;         ///< in some field
  Where in_lone_;
  Where in_space_;  ///< in more than one, or in one that is not central
  Floats strictness_;
  Bending bending_;
  CurveSegment curve_;
  uint32_t refracting_ = 0;  ///< fields near this step, listed in `around_.spare()`
};

// Photons leave their light, and fly straight to their first caster.

/// The photons of a vector of a lattice's cells.
class Emission {
 public:
  HWY_INLINE Emission(const World& world, const Lattice& lattice, Ints cell, Where lanes)
      : world_(world), lattice_(lattice), cell_(cell), lanes_(lanes) {
    const auto [x, width] = place_along(lattice.columns, 1);
    const auto [y, height] = place_along(lattice.rows, lattice.columns);
    offset_ = Floats3::splat(narrow(lattice.right)) * x + Floats3::splat(narrow(lattice.up)) * y;
    area_ = Floats3::splat(narrow(cross(lattice.right, lattice.up))) * (width * height);
    point_ = splat(SplitPoint::of(lattice.centre)) + offset_;
  }

  /// Where on its light a cell's photon starts.
  static HWY_INLINE Sample2 light_point(const Lattice& lattice, Ints cell) {
    const auto along = [&](int stride) HWY_ATTR {
      return (digit_of(cell, lattice.sides, stride) + 0.5F) / float(lattice.sides);
    };
    return {along(lattice.columns * lattice.rows), along(lattice.columns * lattice.rows * lattice.sides)};
  }

  HWY_INLINE void emit(float fade, PhotonStack& stack) const {
    if (lattice_.source == Lattice::kBeam) return emit_beam(world_.lights.beams[lattice_.light], stack);
    const Sample2 sample = light_point(lattice_, cell_);
    const bool is_sun = lattice_.source == Lattice::kSun;
    const LightSample light =
        is_sun ? Sun{world_.lights.suns[lattice_.light]}.sample(point_, sample) : sample_lamp(sample);
    const Floats lead = is_sun ? float(lattice_.lead) : light.distance * kShadowReach;
    const Rays rays{point_ + light.direction * lead, -light.direction,
                    2 * lead + 4 * float(lattice_.caster->radius())};
    Colors power = light.weight * (abs(dot(area_, light.direction)) / float(lattice_.sides * lattice_.sides));
    if (is_sun)
      power = power * unblocked_share(world_, kCastsShadow, {rays.origin, light.direction, kEndless}, lanes_);
    if (const Where lanes = lanes_ & (largest(power) > 0); any(lanes))
      lead_in(rays, power, fade, lanes, stack);
  }

 private:
  static HWY_INLINE Floats digit_of(Ints cell, int count, int stride) {
    Spilled<int32_t> digits(cell);
    for (int32_t& digit : digits) digit = digit / stride % count;
    return to_floats(digits.lanes());
  }

  /// A bulb's points are laid out by a Basis, which flips along a line. Neighbours must stay together there,
  /// so they are turned into a frame that the lattice gives.
  HWY_INLINE LightSample sample_lamp(const Sample2& sample) const {
    const Lamps lamp(world_.lights, lattice_.light);
    LightSample light = lamp.sample(point_, sample);
    if (any(lamp.is_panel()) || none(lamp.radius() > 0)) return light;
    const Floats3 axis = unit(lamp.position() - point_),
                  aside = light.direction - axis * dot(light.direction, axis);
    const Floats3 x = unit(cross(axis, Floats3::splat(narrow(normalize(lattice_.up))))), y = cross(axis, x);
    const Basis own(axis);
    light.direction = (light.direction - aside) + x * dot(aside, own.x) + y * dot(aside, own.y);
    return light;
  }

  /// The middle of each cell from -1 to 1, and its width.
  HWY_INLINE std::array<Floats, 2> place_along(int count, int stride) const {
    const float width = 2 / float(count);
    const Floats even = (digit_of(cell_, count, stride) + 0.5F) * width - 1;
    if (lattice_.grading == 0) return {even, width};
    const auto grading = float(lattice_.grading);
    const auto sinh = [&](Floats x) HWY_ATTR { return exp(grading * x) - exp(-grading * x); };
    return {sinh(even) / sinh(1.0F), (sinh(even + 0.5F * width) - sinh(even - 0.5F * width)) / sinh(1.0F)};
  }

  HWY_INLINE void emit_beam(const BeamRecord& beam, PhotonStack& stack) const {
    const Floats3 axis = Floats3::splat(narrow(beam.direction));
    const auto radius = float(beam.radius), step = float(lattice_.step());
    // A ramp across the rim would add this much to the disk's area.
    const float excess = 1 + step * step / (12 * radius * radius);
    const Floats cover = clamp(0.5F + (radius - length(offset_)) / step, 0.0F, 1.0F) / excess;
    stack.push({.origin = point_,
                .direction = unit(axis + offset_ * float(beam.slant / beam.radius)),
                .power = Colors::splat(beam.irradiance) * (cover * abs(dot(area_, axis))),
                .cell = cell_,
                .wavelength = beam.wavelength,
                .log_index = float(lattice_.log_index)},
               lanes_ & (cover > 0));
  }

  /// The share of the light that has come that far which is this lattice's to carry. Fields divide theirs as
  /// they would the whole line's, so that no lattice's share jumps where another field's outline lies.
  HWY_INLINE Floats share_at(const Rays& rays, Floats distance, float fade, Where lanes) const {
    const float start = lattice_.source == Lattice::kSun ? -kEndless : 0.0F;
    Floats straight = 1.0F, straight_in_the_end = 1.0F, own = 1.0F;
    Where is_near = nowhere();
    for_each_caster_near(world_, rays, lanes, [&](uint32_t field, const FieldCrossing& crossing) HWY_ATTR {
      const Floats taken = crossing.taken({start, kEndless}, fade);
      straight *= 1 - crossing.taken({start, distance}, fade);
      straight_in_the_end *= 1 - taken;
      if (lattice_.is_upstream[field]) own *= 1 - taken;
      if (int32_t(field) != lattice_.caster->field) return;
      own *= taken;
      is_near = lanes & (straight_in_the_end < 1);
    });
    if (lattice_.caster->field < 0) return zero_unless(lanes, straight);
    return zero_unless(is_near, own * (1 - straight) / (1 - straight_in_the_end));
  }

  /// Hands photons over just before the first casting field, or the first object that casts a shadow. Within
  /// a fade, they also light what they pass on the way.
  HWY_INLINE void lead_in(const Rays& rays, const Colors& power, float fade, Where lanes,
                          PhotonStack& stack) const {
    const bool is_sun = lattice_.source == Lattice::kSun;
    const Caster& caster = *lattice_.caster;
    Floats entry = rays.reach;
    for_each_caster_near(world_, rays, lanes, [&](uint32_t, const FieldCrossing& crossing) HWY_ATTR {
      const Spans<float> span = crossing.span().within({0.0F, entry});
      entry = select(span.is_filled(), span.first, entry);
    });

    Floats start = 0.0F;
    Bits history = 0U;
    for (int passes = 0; any(lanes) && passes < kMostPasses; ++passes) {
      Hits hits{};
      intersect(world_.geometry.table(), caster.field < 0 ? kCastsShadow : kEitherRole,
                {rays.origin + rays.direction * start, rays.direction, entry - start}, lanes, hits);
      const Floats distance = select(hits.found(), start + hits.distance, entry);
      const Where passes_on =
          hits.found() & !objects_where(hits.primitive, lanes & hits.found(), [&](int32_t object) {
            return (world_.geometry.table().objects[object].roles & kCastsShadow) != 0;
          });
      const Where is_own = caster.field < 0 ? lanes & same(hits.primitive.object, caster.object) : lanes;
      Floats share = share_at(rays, distance, fade, is_own);
      const Floats gap = 2e-5F * (distance + float(caster.radius())), before = max(distance - gap, start);
      const TwoFloat3 origin = rays.origin + rays.direction * before;
      share *= transmittance_to_light(world_.medium, {origin, -rays.direction, is_sun ? kEndless : before},
                                      is_sun, Jitter::fixed(), share > 0);
      stack.push({.origin = origin,
                  .direction = rays.direction,
                  .power = power * share,
                  .cell = cell_,
                  .history = history,
                  .log_index = float(lattice_.log_index),
                  .run = before - start,
                  .lights = caster.field < 0 ? 0.0F : 1.0F,
                  .goes_on = zero_unless(!passes_on, 1.0F)},
                 share > 0);
      history = history_after(history, hits.primitive.object, Event::kPassed);
      start = distance + gap;
      lanes = lanes & passes_on;
    }
  }

  const World& world_;
  const Lattice& lattice_;
  Ints cell_;
  Where lanes_;
  TwoFloat3 point_;
  Floats3 offset_;  ///< from the rectangle's centre
  Floats3 area_;    ///< of the cell, along its normal
};

// Where lanes stand in a field: local coordinates, levels and bands.

HWY_INLINE Floats3 to_local(const FieldRecord& field, const Floats3& vector) {
  return field.is_round ? vector : field.local_from_world * vector;
}

HWY_INLINE Floats3 to_local(const FieldRecord& field, const TwoFloat3& p) {
  return to_local(
      field, (p.high - Floats3::splat(field.ball.centre)) + (p.rest - Floats3::splat(field.centre_rest)));
}

HWY_INLINE Floats3 force_to_world(const FieldRecord& field, const Floats3& force) {
  return field.is_round ? force : field.world_from_local_force * force;
}

struct LevelAt {
  Floats value;
  Floats3 gradient;
};

/// The greatest of |q| - half along the three axes.
HWY_INLINE LevelAt greatest_excess(const Floats3& q, const Floats3& half) {
  const Floats x = abs(q.x) - half.x, y = abs(q.y) - half.y, z = abs(q.z) - half.z;
  const Floats most = max(x, max(y, z));
  const Where is_x = x >= most, is_y = (!is_x) & (y >= most);
  return {most,
          {zero_unless(is_x, with_sign_of(q.x, 1)), zero_unless(is_y, with_sign_of(q.y, 1)),
           zero_unless(!(is_x | is_y), with_sign_of(q.z, 1))}};
}

HWY_NOINLINE inline void angular_level(Level level, const Float3& half_sizes, const Floats3& q,
                                       LevelAt& result) {
  if (level == Level::kUnitCube) {
    result = greatest_excess(q, Floats3::zero());
  } else if (level == Level::kUnitRod) {
    const Floats radius = sqrt(q.x * q.x + q.y * q.y), inverse = 1 / max(radius, 1e-30F);
    result = {max(radius, abs(q.z)), select(radius > abs(q.z), Floats3{q.x * inverse, q.y * inverse, 0.0F},
                                            {0.0F, 0.0F, with_sign_of(q.z, 1)})};
  } else if (level == Level::kBoxDistance) {
    const Floats3 half = Floats3::splat(half_sizes);
    const Floats3 out{q.x - clamp(q.x, -half.x, half.x), q.y - clamp(q.y, -half.y, half.y),
                      q.z - clamp(q.z, -half.z, half.z)};
    const Floats distance = length(out);
    const LevelAt inside = greatest_excess(q, half);
    result = {select(distance > 0, distance, inside.value),
              select(distance > 0, out * (1 / max(distance, 1e-30F)), inside.gradient)};
  } else {
    const int axis = int(level) - int(Level::kX);
    result = {q[axis], {float(axis == 0), float(axis == 1), float(axis == 2)}};
  }
}

HWY_INLINE LevelAt level_at(Level level, const FieldRecord& field, const Floats3& q) {
  if (level == Level::kSphere) return {dot(q, q), q + q};
  LevelAt result;
  angular_level(level, field.half, q, result);
  return result;
}

/// One field as each lane finds it at the start of a step. The band holds for the whole step, and its force
/// is carried on smoothly past its edges; the step is then cut back to the first edge that it crossed.
struct FieldLocals {
  const FieldRecord* field;
  Floats3 q;
  LevelAt outline;
  Floats radius;  ///< for Level::kSphere
  Where inside;
  Floats low, high, offset, gain;  ///< the lane's Band
  Floats3 side;                    ///< of the box, for Level::kBoxDistance, on each axis: -1, 0 or 1
  std::array<Floats, 3> parabola;  ///< the strength of a radial field, if it `is_folded`
  bool is_folded;
};

/// Searches once for each band that some lane is in.
HWY_INLINE void find_bands(const Band* bands, FieldLocals& locals) {
  const FieldRecord& field = *locals.field;
  const Floats level = field.banding == Level::kY ? locals.q.y : locals.outline.value;
  const Band& last = bands[field.band_count - 1];
  locals.low = last.low;
  locals.high = last.high;
  locals.offset = last.offset;
  locals.gain = last.gain;
  if (field.band_count == 1) return;
  for (Where lost = locals.inside & (level <= last.low); any(lost);) {
    const Band* band = bands;
    for (const Band* upper = &last - 1; band < upper;) {
      const Band* middle = band + (upper - band) / 2;
      if (any(lost & (level <= middle->high))) {
        upper = middle;
      } else {
        band = middle + 1;
      }
    }
    const Where found = lost & (level <= band->high);
    locals.low = select(found, band->low, locals.low);
    locals.high = select(found, band->high, locals.high);
    locals.offset = select(found, band->offset, locals.offset);
    locals.gain = select(found, band->gain, locals.gain);
    lost = lost & !found;
  }
}

/// All but the band.
HWY_INLINE void find_locals(const FieldRecord& field, const TwoFloat3& p, Where lanes, FieldLocals& locals) {
  locals.field = &field;
  locals.q = to_local(field, p);
  locals.outline = level_at(field.outline, field, locals.q);
  locals.inside = lanes & (locals.outline.value <= field.outer);
  if (none(locals.inside)) return;
  if (field.outline == Level::kSphere) locals.radius = sqrt(locals.outline.value);
  if (field.outline != Level::kBoxDistance) return;
  const auto side = [&](int axis) HWY_ATTR {
    return zero_unless(abs(locals.q[axis]) > field.half[axis], with_sign_of(locals.q[axis], 1));
  };
  locals.side = {side(0), side(1), side(2)};
}

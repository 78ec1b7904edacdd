// Each law's acceleration at the local point q, in local axes. For an index n, that is grad ln n.
// Beyond its band a law goes on smoothly where it can, and stays finite where it cannot.

/// `b` is the least u at which a steep curve is still tame.
HWY_INLINE Floats curve(const FieldRecord& field, Floats u) {
  if (field.law == Law::kPolynomial) return field.a + (field.b + field.c * u) * u;
  if (field.law == Law::kExponential) return exp(-field.a * max(u, field.b));
  const Floats left = clamp(1 - u, -1.0F, 1 - field.b);
  return field.a == 3 ? left * left * left : pow(abs(left), field.a);
}

HWY_INLINE Floats radial_strength(const Stance& stance, Floats r) {
  const FieldRecord& field = *stance.field;
  const Floats strength = stance.offset + stance.gain * curve(field, (r - field.inner) * field.inverse_width);
  if (!field.inverse_square) return strength;
  const float core_level = field.outline == Level::kSphere ? field.inner * field.inner : field.inner;
  const Floats ratio = field.inner / max(r, 0.25F * field.inner);
  return select(stance.low > 0.999F * core_level, strength * ratio * ratio, strength);
}

HWY_INLINE Floats3 radial_sphere(const Stance& stance, const Floats3& q) {
  const Floats r = length(q);
  return q * zero_unless(r >= stance.field->dead_radius, radial_strength(stance, r) / r);
}

HWY_INLINE Floats3 radial_box(const Stance& stance, const Floats3& q) {
  const Floats3 &side = stance.side, out = (q - side * Floats3::splat(stance.field->half)) * (side * side);
  const Where over_face = dot(side, side) <= 1;
  const Floats r = select(over_face, dot(out, side), max(length(out), 1e-30F));
  return select(over_face, side, out * (1 / r)) * radial_strength(stance, r);
}

/// n^2 = 2 - r^2 / R^2, where `a` is 1 / R^2.
HWY_INLINE Floats3 luneburg(float a, const Floats3& q) { return q * (-a / max(2 - a * dot(q, q), 0.1F)); }

/// n = 2 / (1 + r^2 / R^2).
HWY_INLINE Floats3 fisheye(float a, const Floats3& q) { return q * (-2 * a / (1 + a * dot(q, q))); }

/// n^2 = 2 R / r - 1.
HWY_INLINE Floats3 eaton(float radius, const Floats3& q) {
  const Floats r2 = max(dot(q, q), 1e-14F * radius * radius);
  return q * (-radius / max(2 * radius - sqrt(r2), 0.1F * radius) / r2);
}

/// n = (1 + m)^3 / (1 - m), with m = M / 2r.
HWY_INLINE Floats3 schwarzschild(float half_mass, const Floats3& q) {
  const float m2 = half_mass * half_mass;
  const Floats r2 = max(dot(q, q), 1.1F * m2), r = sqrt(r2);
  return q * ((2 - 4 / half_mass * r) / (r2 * (r2 * (1 / m2) - 1)));
}

/// n^2 = n0^2 (1 - g^2 r^2), with lengths in radii.
HWY_INLINE Floats3 parabolic_rod(float g, const Floats3& q) {
  const Floats pull = -g * g / max(1 - g * g * (q.x * q.x + q.y * q.y), 0.1F * (1 - g * g) + 1e-9F);
  return {q.x * pull, q.y * pull, 0.0F};
}

/// n = n0 sech(g r), whose logarithm falls by g tanh(g r).
HWY_INLINE Floats3 sech_rod(float g, const Floats3& q) {
  const Floats x = 2 * g * sqrt(q.x * q.x + q.y * q.y);
  const Floats mean = mean_decay(x), pull = -2 * g * g * mean / (2 - x * mean);
  return {q.x * pull, q.y * pull, 0.0F};
}

HWY_INLINE Floats3 stratum(const Stance& stance, const Floats3& q) {
  const Floats n = stance.offset + stance.gain * (q.y - stance.low);
  const Floats least = min(stance.offset, stance.offset + stance.gain * (stance.high - stance.low));
  return {0.0F, stance.gain / max(n, 0.25F * least), 0.0F};
}

/// One axis of a quadratic B-spline: three cells, and the weights of the two differences between them.
struct SplineAxis {
  std::array<Ints, 3> offsets;
  Floats after, before;

  HWY_INLINE SplineAxis(Floats q, int count, int stride) {
    const Floats x = clamp((q + 1) * (0.5F * float(count)) - 0.5F, -1.0F, float(count)), middle = round(x);
    const Ints cell = to_ints(middle);
    for (int i = 0; i < 3; ++i) offsets[i] = clamp(cell + (i - 1), 0, count - 1) * stride;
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

/// n = a + b x value. The spline has a continuous gradient, and never rings past the cells' own values.
HWY_INLINE Floats3 grid(const FieldRecord& field, const Floats3& q) {
  const auto [nx, ny, nz] = field.cell_counts;
  const SplineAxis x(q.x, nx, 1), y(q.y, ny, nx), z(q.z, nz, nx * ny);
  std::array<Floats, 3> slices, slices_dx, slices_dy;
  for (int k = 0; k < 3; ++k) {
    std::array<Floats, 3> rows, rows_dx;
    for (int j = 0; j < 3; ++j) {
      const Ints row = z.offsets[k] + y.offsets[j];
      const std::array cells{gather(field.cells, row + x.offsets[0]), gather(field.cells, row + x.offsets[1]),
                             gather(field.cells, row + x.offsets[2])};
      rows[j] = x.value(cells);
      rows_dx[j] = x.slope(cells);
    }
    slices[k] = y.value(rows);
    slices_dx[k] = y.value(rows_dx);
    slices_dy[k] = y.slope(rows);
  }
  const Floats3 gradient{z.value(slices_dx) * float(nx), z.value(slices_dy) * float(ny),
                         z.slope(slices) * float(nz)};
  return gradient * (0.5F * field.b / max(field.a + field.b * z.value(slices), 1e-9F));
}

/// Out of line, so that the commonest laws keep their registers.
HWY_NOINLINE inline void rarer_accel(const Stance& stance, const Floats3& q, Floats3& result) {
  const FieldRecord& field = *stance.field;
  switch (field.law) {
    case Law::kLuneburg: result = luneburg(field.a, q); break;
    case Law::kFisheye: result = fisheye(field.a, q); break;
    case Law::kEaton: result = eaton(field.a, q); break;
    case Law::kParabolicRod: result = parabolic_rod(field.a, q); break;
    case Law::kSechRod: result = sech_rod(field.a, q); break;
    case Law::kStratified: result = stratum(stance, q); break;
    case Law::kGrid: result = grid(field, q); break;
    default: result = radial_box(stance, q);
  }
}

HWY_INLINE Floats3 local_accel(const Stance& stance, const Floats3& q) {
  const FieldRecord& field = *stance.field;
  if (field.law <= Law::kExponential && field.outline == Level::kSphere) return radial_sphere(stance, q);
  if (field.law == Law::kSchwarzschild) return schwarzschild(field.a, q);
  Floats3 result;
  rarer_accel(stance, Floats3(q), result);
  return result;
}

/// The index just inside the outline of a field that refracts there.
HWY_INLINE Floats index_at_outline(const FieldRecord& field, const Floats3& q) {
  if (field.law == Law::kSchwarzschild) {
    const Floats m = field.a / length(q);
    return (1 + m) * (1 + m) * (1 + m) / (1 - m);
  }
  const Floats gr = field.a * min(sqrt(q.x * q.x + q.y * q.y), 1.0F), fall = exp(-gr);
  return field.b *
         (field.law == Law::kSechRod ? 2 * fall / (1 + fall * fall) : sqrt(max(1 - gr * gr, 1e-12F)));
}

/// The longest step along `direction` that cannot pass over some fine feature of the field.
/// `boldness` is the share of its distance from a centre that a step may cover, at the ray's tolerance.
HWY_INLINE Floats safe_step(const Stance& stance, const Floats3& direction, float boldness) {
  const FieldRecord& field = *stance.field;
  const Floats3 heading = to_local(field, direction);
  // Near a centre, or a box's edge, the force turns within the distance from it.
  const float share = std::min(boldness * field.ease, 1.0F);
  if (field.outline == Level::kSphere) {
    // What counts is that distance halfway along the step.
    const Floats r = sqrt(stance.outline.value), speed = field.is_round ? 1.0F : length(heading);
    const Floats outward = dot(stance.q, heading) / max(r, 1e-30F);
    return max(r, field.least_reach) * share / (speed - 0.5F * share * outward);
  }
  if (field.outline == Level::kBoxDistance) {
    const Floats near_edge = max(stance.outline.value, field.least_reach) * share / length(heading);
    return select(dot(stance.side, stance.side) > 1, near_edge, 2 * field.ball.radius);
  }
  if (field.law != Law::kGrid) return 2 * field.ball.radius;
  const auto [nx, ny, nz] = field.cell_counts;
  return 2 / max(abs(heading.x) * float(nx), max(abs(heading.y) * float(ny), abs(heading.z) * float(nz)));
}

/// How much smaller than usual a step's estimated error must be.
HWY_INLINE Floats strictness_at(const Stance& stance, const Floats3& direction) {
  const FieldRecord& field = *stance.field;
  if (field.law < Law::kLuneburg || field.law > Law::kEaton) return field.strictness;
  // A ray that runs along a lens's rim leaves at a graze, where a small error in depth moves its exit far.
  const Floats3 heading = to_local(field, direction);
  const Floats depth = 1 - stance.outline.value / field.outer, across = dot(stance.q, heading);
  const Floats steepness2 = across * across / (field.outer * dot(heading, heading)) + 0.25F * depth * depth;
  return field.strictness + 3 / (sqrt(steepness2) + 0.005F) * (1 - depth);
}

// What a field asks of the steps that a ray takes in it.

/// The longest step along `direction` that cannot pass over some fine feature of the field.
/// `boldness` is the share of its distance from a centre that a step may cover, at the ray's tolerance.
HWY_INLINE Floats safe_step(const FieldLocals& locals, const Floats3& direction, float boldness) {
  const FieldRecord& field = *locals.field;
  const Floats3 heading = to_local(field, direction);
  // Near a centre, or a box's edge, the force turns within the distance from it.
  const float share = std::min(boldness * field.ease, 1.0F);
  if (field.outline == Level::kSphere) {
    // What counts is that distance halfway along the step.
    const Floats r = max(locals.radius, 1e-18F), speed = field.is_round ? 1.0F : length(heading);
    return max(r, field.least_reach) * share * r / (speed * r - 0.5F * share * dot(locals.q, heading));
  }
  if (field.outline == Level::kBoxDistance) {
    const Floats near_edge = max(locals.outline.value, field.least_reach) * share / length(heading);
    return select(dot(locals.side, locals.side) > 1, near_edge, 2 * field.ball.radius);
  }
  const auto [nx, ny, nz] = field.divisions;
  if (nx == 0) return 2 * field.ball.radius;
  return 2 / max(abs(heading.x) * nx, max(abs(heading.y) * ny, abs(heading.z) * nz));
}

/// How much smaller than usual a step's estimated error must be.
HWY_INLINE Floats strictness_at(const FieldLocals& locals, const Floats3& direction) {
  const FieldRecord& field = *locals.field;
  if (!field.is_lens) return field.strictness;
  // A ray that runs along a lens's rim leaves at a graze, where a small error in depth moves its exit far.
  const Floats3 heading = to_local(field, direction);
  const Floats depth = 1 - locals.outline.value / field.outer, across = dot(locals.q, heading);
  const Floats steepness2 = across * across / (field.outer * dot(heading, heading)) + 0.25F * depth * depth;
  return field.strictness + 3 / (sqrt(steepness2) + 0.005F) * (1 - depth);
}

// Snell's law, where the index jumps at a field's outline.

/// All the outlines that a step crossed, as one: where two rods abut, their jumps cancel.
struct Interface {
  Where crossed;
  Floats ratio;      ///< the index before, over the index after
  Floats3 onward;    ///< the normal, on the far side
  Floats overshoot;  ///< metres that would take the ray safely back
};

HWY_INLINE Where is_within(const FieldRecord& field, const TwoFloat3& p) {
  return level_at(field.outline, field, to_local(field, p)).value <= field.outer;
}

HWY_INLINE void add_outline(const FieldRecord& field, Where lanes, const TwoFloat3& start,
                            const TwoFloat3& end, Interface& interface) {
  const Floats3 q = to_local(field, end);
  const LevelAt at = level_at(field.outline, field, q);
  const Where inside = at.value <= field.outer;
  const Where crossed = lanes & (inside ^ is_within(field, start));
  if (none(crossed)) return;

  const Floats3 gradient = force_to_world(field, at.gradient);
  const Floats steepness = length(gradient), n = index_at_outline(field, q);
  const Floats overshoot = (abs(at.value - field.outer) + field.outer * field.slack_share) / steepness;
  interface.crossed = interface.crossed | crossed;
  interface.ratio =
      select(crossed, select(inside, interface.ratio / n, interface.ratio * n), interface.ratio);
  interface.onward = select(crossed, gradient * (select(inside, -1.0F, 1.0F) / steepness), interface.onward);
  interface.overshoot = max(interface.overshoot, zero_unless(crossed, overshoot));
}

/// Refracts the lanes that crossed one of these fields' outlines on their way from `start` to `p`, or
/// reflects them back. The others are taken out of `lanes`. `jump` is the index before over the index after.
HWY_NOINLINE inline void refract(const FieldTable& table, std::span<uint32_t> fields, Where& lanes,
                                 const TwoFloat3& start, TwoFloat3& p, TwoFloat3& heading, Floats& jump) {
  if (fields.size() > 1) std::sort(fields.begin(), fields.end());
  Interface interface { first_lanes<float>(0), 1.0F, Floats3::zero(), 0.0F };
  for (const uint32_t index : fields) add_outline(table.fields[index], lanes, start, p, interface);
  const auto& [crossed, ratio, onward, overshoot] = interface;
  lanes = crossed;
  if (none(crossed)) return;

  const Floats cos_in = dot(heading.high, onward),
               cos_out2 = (1 - ratio * ratio) + ratio * ratio * cos_in * cos_in;
  const Where reflects = cos_out2 < 0;
  const Floats cos_out = select(reflects, -abs(cos_in), sqrt(max(cos_out2, 0.0F)));
  jump = select(reflects, 1.0F, ratio);
  const Floats3 along = heading.high - onward * cos_in;
  heading = select(crossed,
                   turned(heading, along * zero_unless(!reflects, ratio - 1) + onward * (cos_out - cos_in)),
                   heading);
  p = select(crossed & reflects, p + onward * -overshoot, p);
}

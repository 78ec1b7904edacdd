// Finding the fields near a vector of rays.

/// Calls `visit(field's index)` for each field whose ball `touches` some lane, nearer branches first.
template <class Touches, class Visit>
HWY_INLINE void walk_fields(const FieldTable& table, const Floats3& heading, const Touches& touches,
                            const Visit& visit) {
  std::array<uint32_t, Bvh::kDeepest> stack;
  int depth = 0;
  for (stack[depth++] = 0; depth > 0;) {
    const FieldNode& node = table.nodes[stack[--depth]];
    if (&node != table.nodes && none(touches(node.ball))) continue;
    if (node.count == 0) {
      const uint32_t nearer = hn::GetLane(heading[node.axis].raw) < 0 ? 1 : 0;
      stack[depth++] = node.first + 1 - nearer;
      stack[depth++] = node.first + nearer;
    }
    for (uint32_t i = node.first; i < node.first + node.count; ++i) {
      if (any(touches(table.fields[table.items[i]].ball))) visit(table.items[i]);
    }
  }
}

/// Of a flat list, as bits: at least the fields that come within `margin` of some lane's chord. It tests one
/// capsule round all the chords, with a field in each lane.
HWY_INLINE uint32_t fields_near(const FieldTable& table, const Floats3& start, const Floats3& chord,
                                Floats margin, Where lanes) {
  const auto lane = hn::IndicesFromVec(Floats::Tag(), Ints(std::countr_zero(to_bits(lanes))).raw);
  const auto of_lane = [&](const Floats3& v) HWY_ATTR {
    return Floats3{hn::TableLookupLanes(v.x.raw, lane), hn::TableLookupLanes(v.y.raw, lane),
                   hn::TableLookupLanes(v.z.raw, lane)};
  };
  const Floats3 from = of_lane(start), along = of_lane(chord);
  const Floats3 at_start = start - from, at_end = at_start + (chord - along);
  const float width =
      1.01F * most_of(zero_unless(lanes, sqrt(max(dot(at_start, at_start), dot(at_end, at_end))) + margin));
  const Floats inverse = 1 / max(dot(along, along), 1e-37F);
  uint32_t bits = 0;
  for (uint32_t first = 0; first < table.field_count; first += Floats::kCount) {
    const auto component = [&](int i) HWY_ATTR { return Floats::load(&(*table.flat_balls)[i][first]); };
    const Floats3 to_centre = Floats3{component(0), component(1), component(2)} - from;
    const Floats3 miss = to_centre - along * clamp(dot(to_centre, along) * inverse, 0.0F, 1.0F);
    bits |= to_bits(dot(miss, miss) <= square(1.001F * component(3) + width)) << first;
  }
  return bits & ((1U << table.field_count) - 1);
}

/// Where a line is within a ball or a box that holds the field, with room to spare for rounding.
HWY_INLINE Spans<float> hull_span(const FieldRecord& field, const TwoFloat3& origin,
                                  const Floats3& direction) {
  const Floats3 arm = origin - splat({field.ball.centre, field.centre_rest});
  const auto reach = [&](int axis) HWY_ATTR {
    return (1 + 8 * field.slack_share) +
           1e-6F * dot(abs(Floats3::splat(field.unit_from_world[axis])), abs(arm));
  };
  const Floats3 half{reach(0), reach(1), reach(2)};
  const Floats3 start = field.unit_from_world * arm, heading = field.unit_from_world * direction;
  return field.outline == Level::kSphere ? ball_span(start, heading, square(largest(half)))
                                         : box_span(start, heading, half);
}

/// How far a ray flies straight for certain; `reach` if it comes near no field before that.
HWY_INLINE Floats first_contact(const FieldTable& table, const TwoFloat3& origin, const Floats3& direction,
                                Floats reach, Where lanes) {
  if (table.field_count == 0) return reach;
  Where near;
  const auto touches = [&](const Ball& ball) HWY_ATTR {
    const Floats3 to_centre = Floats3::splat(ball.centre) - origin.high;
    const Floats along = clamp(dot(to_centre, direction), 0.0F, reach);
    const Floats3 miss = to_centre - direction * along;
    return near = lanes & (dot(miss, miss) <= square(1.01F * ball.radius + 1e-5F * along));
  };
  walk_fields(table, direction, touches, [&](uint32_t index) HWY_ATTR {
    const Spans<float> span = hull_span(table.fields[index], origin, direction).within({0.0F, reach});
    reach = select(near & span.is_filled(), span.first, reach);
  });
  return reach;
}

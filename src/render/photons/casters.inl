// How much of a straight line's light the fields among the casters take from it.

/// A line in the coordinates in which a field fills the unit ball, or the cube from -1 to 1.
class FieldCrossing {
 public:
  HWY_INLINE FieldCrossing(const FieldRecord& field, const TwoFloat3& origin, const Floats3& direction)
      : field_(field),
        start_(field.unit_from_world * (origin - splat({field.ball.centre, field.centre_rest}))),
        heading_(field.unit_from_world * direction) {}

  /// Where it is within the field, grown by that factor.
  HWY_INLINE Spans<float> span(float size = 1) const {
    if (field_.outline == Level::kSphere) return ball_span(start_, heading_, size * size);
    if (field_.outline != Level::kUnitRod) return box_span(start_, heading_, Floats3::all(size));
    return ball_span(Floats3{start_.x, start_.y, 0.0F}, Floats3{heading_.x, heading_.y, 0.0F}, size * size)
        .within(slab_span(start_.z, heading_.z, size));
  }

  /// The share that photons carry, of light that has come along that part of it.
  HWY_INLINE Floats taken(Spans<float> part, float fade) const {
    if (has_sharp_outline(field_)) fade = 0;
    part = span(1 + fade).within(part);
    const Where is_near = part.is_filled();
    if (fade == 0 || none(is_near)) return zero_unless(is_near, 1.0F);
    const Floats depth = clamp((1 + fade - least_size(part)) * (1 / fade), 0.0F, 1.0F);
    return zero_unless(is_near, depth * depth * (3 - 2 * depth));
  }

 private:
  /// The least factor by which the field could be scaled and still touch that part.
  HWY_INLINE Floats least_size(const Spans<float>& part) const {
    if (field_.outline == Level::kSphere)
      return length(
          start_ + heading_ * clamp(-dot(start_, heading_) / dot(heading_, heading_), part.first, part.last));
    // A segment and a cube are parted along one of the cube's axes, or across the segment and one of those.
    const Floats3 middle = start_ + heading_ * (0.5F * (part.first + part.last)), speed = abs(heading_);
    const Floats3 moment = abs(cross(middle, heading_));
    const auto across = [](Floats gap, Floats width) HWY_ATTR { return gap / max(width, 1e-30F); };
    return max(largest(abs(middle) - speed * (0.5F * (part.last - part.first))),
               largest(Floats3{across(moment.x, speed.y + speed.z), across(moment.y, speed.z + speed.x),
                               across(moment.z, speed.x + speed.y)}));
  }

  const FieldRecord& field_;
  Floats3 start_, heading_;
};

/// Calls `visit(its index, its crossing)`, in a fixed order, for at least the casting fields near the rays'
/// lines.
template <class Visit>
HWY_INLINE void for_each_caster_near(const World& world, const Rays& rays, Where lanes, const Visit& visit) {
  if (world.casters.has_field.empty()) return;
  const FieldTable table = world.fields.table();
  const auto touches = [&](const Ball& ball) HWY_ATTR {
    const Floats3 to_centre = Floats3::splat(ball.centre) - rounded(rays.origin);
    const Floats along = dot(to_centre, rays.direction);
    const Floats3 miss = to_centre - rays.direction * along;
    return lanes &
           (dot(miss, miss) <= square((1.01F + world.casters.fade) * ball.radius + 1e-5F * abs(along)));
  };
  walk_fields(table, Floats3::zero(), touches, [&](uint32_t index) HWY_ATTR {
    if (world.casters.has_field[index])
      visit(index, FieldCrossing(table.fields[index], rays.origin, rays.direction));
  });
}

/// Multiplies `share` by that of the light along the shadow rays which stays straight.
HWY_NOINLINE inline void keep_straight_light(const World& world, const Rays& rays, float fade,
                                             Floats& share) {
  for_each_caster_near(world, rays, share > 0, [&](uint32_t, const FieldCrossing& crossing) HWY_ATTR {
    share *= 1 - crossing.taken({0.0F, rays.reach}, fade);
  });
}

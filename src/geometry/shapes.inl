// The plain shapes, in their own coordinates: each fills the cube from -1 to 1, or its section at y = 0.
// Directions there may have any length, so that distances along them stay metres.

HWY_INLINE Floats3 to_unit(const ObjectRecord& object, const Floats3& v) {
  const Float3x3& m = object.unit_from_world;
  return object.is_diagonal ? Floats3{v.x * m[0][0], v.y * m[1][1], v.z * m[2][2]} : m * v;
}
HWY_INLINE Floats3 to_unit(const ObjectRecord& object, const TwoFloat3& p) {
  return to_unit(object, p - splat(object.centre));
}

template <class T>
HWY_INLINE Lanes3<T> without_y(const Lanes3<T>& v) {
  return {v.x, T(0), v.z};
}

template <class T>
struct ShapeHits {
  Lanes<T> distance;     ///< kEndless for a miss
  Lanes<T> face = T(0);  ///< the axis that a cube's face is across; 1 on a cylinder's caps
};

template <class T>
HWY_INLINE Lanes<T> first_past(const Spans<T>& span, Lanes<T> least) {
  const Lanes<T> t = select(span.first > least, span.first, span.last);
  return select(span.is_filled() & (t > least), t, T(kEndless));
}

template <class T>
HWY_INLINE Mask<T> is_end_of(const Spans<T>& span, Lanes<T> t) {
  return equal(t, span.first) | equal(t, span.last);
}

template <class T>
HWY_INLINE ShapeHits<T> hit_flat_shape(const ObjectRecord& object, const Lanes3<T>& origin,
                                       const Lanes3<T>& direction, Lanes<T> least) {
  const Lanes<T> t = -origin.y / direction.y;
  Mask<T> is_hit = (t > least) & (t < T(kEndless));
  if (object.kind != ShapeKind::kPlane) {
    // Flat shapes laid edge to edge overlap by their rounding, and so leave no crack.
    const Lanes<T> x = origin.x + direction.x * t, z = origin.z + direction.z * t;
    const Lanes<T> edge = 1 + 4 * std::numeric_limits<T>::epsilon() * (1 + max(abs(origin.x), abs(origin.z)));
    const Lanes<T> radius2 = x * x + z * z;
    is_hit = is_hit & (object.kind == ShapeKind::kSquare
                           ? max(abs(x), abs(z)) <= edge
                           : (radius2 <= edge * edge) & (radius2 >= T(object.hole) * T(object.hole)));
  }
  return {select(is_hit, t, T(kEndless))};
}

/// The first crossing of its surface beyond `least`.
template <class T>
HWY_INLINE ShapeHits<T> hit_shape(const ObjectRecord& object, const Lanes3<T>& origin,
                                  const Lanes3<T>& direction, Either<T> least) {
  if (object.kind == ShapeKind::kSphere) return {first_past(ball_span(origin, direction, T(1)), least)};
  if (object.kind == ShapeKind::kCylinder) {
    const Spans<T> side = ball_span(without_y(origin), without_y(direction), T(1));
    if (none(side.is_filled())) return {T(kEndless)};
    const Spans<T> caps = slab_span(origin.y, direction.y, T(1));
    const Lanes<T> t = first_past(side.within(caps), least);
    return {t, zero_unless(is_end_of(caps, t), T(1))};
  }
  if (object.kind != ShapeKind::kCube) return hit_flat_shape(object, origin, direction, least);
  const Spans<T> x = slab_span(origin.x, direction.x, T(1)), y = slab_span(origin.y, direction.y, T(1));
  const Lanes<T> t = first_past(x.within(y).within(slab_span(origin.z, direction.z, T(1))), least);
  return {t, select(is_end_of(x, t), T(0), select(is_end_of(y, t), T(1), T(2)))};
}

/// The same from a ray in the world, in double.
HWY_NOINLINE inline void hit_shape_precisely(const ObjectRecord& object, const TwoFloat3& origin,
                                             const Floats3& direction, const Floats& least,
                                             ShapeHits<float>& hits) {
  const Spilled3 high(origin.high), rest(origin.rest), heading(direction);
  const Spilled<float> start(least);
  Spilled<float> distances, faces;
  const auto exactly = [](const Float3& v) HWY_ATTR { return Doubles3::splat({v[0], v[1], v[2]}); };
  for (int first = 0; first < Floats::kCount; first += Doubles::kCount) {
    const Doubles3 arm = (widened(high, first) - exactly(object.centre.high)) +
                         (widened(rest, first) - exactly(object.centre.rest));
    const ShapeHits<double> some =
        hit_shape(object, object.precise_unit_from_world * arm,
                  object.precise_unit_from_world * widened(heading, first), widened(start, first));
    store_narrowed(some.distance, distances, first);
    store_narrowed(some.face, faces, first);
  }
  hits = {distances.lanes(), faces.lanes()};
}

/// False only where all of the segment from `a` by `along` is further from the surface than `slack`.
HWY_INLINE Where is_near_shape(const ObjectRecord& object, const Floats3& a, const Floats3& along,
                               const Floats3& slack) {
  const Spans<float> segment{0.0F, 1.0F};
  const Floats3 b = a + along, one = Floats3::all(1.0F);
  if (object.kind == ShapeKind::kPlane) return (min(a.y, b.y) <= slack.y) & (max(a.y, b.y) >= -slack.y);
  if (object.kind == ShapeKind::kCube) {
    const Where is_deep = largest(max(abs(a), abs(b)) + slack) < 1;
    return box_span(a, along, one + slack).within(segment).is_filled() & !is_deep;
  }
  // A ball and a cylinder's side are convex, so a segment lies inside them if its ends do.
  const bool is_ball = object.kind == ShapeKind::kSphere;
  const Floats3 from = is_ball ? a : without_y(a), to = is_ball ? b : without_y(b);
  const Floats round_slack = is_ball ? largest(slack) : max(slack.x, slack.z);
  const Floats furthest = sqrt(max(dot(from, from), dot(to, to))) + round_slack;
  Spans<float> near = ball_span(from, to - from, square(1 + round_slack)).within(segment);
  if (is_ball) return near.is_filled() & (furthest >= 1);
  if (object.kind == ShapeKind::kCylinder) {
    const Where is_deep = (furthest < 1) & (max(abs(a.y), abs(b.y)) + slack.y < 1);
    return near.within(slab_span(a.y, along.y, 1 + slack.y)).is_filled() & !is_deep;
  }
  if (object.kind == ShapeKind::kSquare)
    return box_span(a, along, without_y(one) + slack).within(segment).is_filled();
  return near.within(slab_span(a.y, along.y, slack.y)).is_filled() & (furthest >= object.hole);
}

/// Outward, of any length.
HWY_INLINE Floats3 shape_normal(ShapeKind kind, const Floats3& p, Ints face) {
  const auto across = [&](int axis)
                          HWY_ATTR { return zero_unless(same(face, axis), with_sign_of(p[axis], 1)); };
  if (kind == ShapeKind::kSphere) return p;
  if (kind == ShapeKind::kCube) return {across(0), across(1), across(2)};
  if (kind == ShapeKind::kCylinder)
    return select(same(face, 1), Floats3{0.0F, across(1), 0.0F}, without_y(p));
  return {0.0F, 1.0F, 0.0F};
}

/// Each face of a box holds the whole texture, upright from outside. `p` runs from -1 to 1.
HWY_INLINE Sample2 box_uv(const Floats3& p, const Floats3& normal) {
  const Where is_level = abs(normal.y) > 0;
  return {0.5F + 0.5F * select(is_level, p.x, p.x * normal.z - p.z * normal.x),
          0.5F + 0.5F * select(is_level, p.z * normal.y, -p.y)};
}

HWY_INLINE Sample2 shape_uv(ShapeKind kind, const Floats3& p, Ints face) {
  if (kind == ShapeKind::kPlane) return {p.x, p.z};  // the texture covers each square local metre
  if (kind == ShapeKind::kCube) return box_uv(p, shape_normal(kind, p, face));
  const Sample2 from_above{0.5F + 0.5F * p.x, 0.5F + 0.5F * p.z};
  if (kind != ShapeKind::kSphere && kind != ShapeKind::kCylinder) return from_above;
  const Floats longitude = 0.5F + atan2(p.x, p.z) * (0.5F / kPiF);
  if (kind == ShapeKind::kSphere) return {longitude, atan2(length(without_y(p)), p.y) * (1 / kPiF)};
  return {select(same(face, 1), from_above.u, longitude),
          select(same(face, 1), from_above.v, 0.5F - 0.5F * p.y)};
}

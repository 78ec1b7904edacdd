// A glowing shape or triangle in each lane, as seen from a point; see lights.inl for its calls. A sample is
// only a direction: the ray that is sent along it finds the radiance, and counts if it hits this same
// emitter.

class EmitterView {
 public:
  HWY_NOINLINE EmitterView(const Emitters& emitters, const Ints& index, const TwoFloat3& from) {
    const EmitterRecord* records = emitters.records();
    const auto [high, shape] = gather_member(records, index, &EmitterRecord::centre);
    const auto [rest, hole] = gather_member(records, index, &EmitterRecord::centre_rest);
    const auto [x, scale] = gather_member(records, index, &EmitterRecord::x);
    const Floats3 y = gather_member(records, index, &EmitterRecord::y).vector;
    const Floats3 z = gather_member(records, index, &EmitterRecord::z).vector;
    shape_ = shape;
    hole_ = hole;
    axes_ = {x, y, z};
    const Floats determinant = dot(x, cross(y, z)), inverse = 1 / determinant;
    volume_ = abs(determinant);
    inverse_rows_ = {cross(y, z) * inverse, cross(z, x) * inverse, cross(x, y) * inverse};
    arm_ = (from - TwoFloat3{high, rest}) * scale;
    origin_ = to_unit(arm_);
    distance_ = length(arm_) / scale;
  }

  /// To its centre.
  HWY_INLINE Floats distance() const { return distance_; }

  HWY_INLINE Floats3 sample(const Sample2& sample) const {
    Floats3 target = on_flat_shape(sample);
    if (any(is(EmitterShape::kCube))) target = select(is(EmitterShape::kCube), on_cube(sample), target);
    Floats3 direction = to_world(target) - arm_;
    if (any(is(EmitterShape::kSphere))) {
      direction = select(is(EmitterShape::kSphere),
                         to_world(sample_cone(unit(-origin_), ball_depth(), sample)), direction);
    }
    return unit(direction);
  }

  /// For a direction that hits the emitter, or any if it is a cube. It is 0 from inside, where bounces find
  /// it well enough.
  HWY_INLINE Floats pdf(const Floats3& direction) const {
    const Floats3 heading = to_unit(direction);
    // Sampling a face evenly gives the distance cubed, over three times the volume of the pyramid on that
    // face.
    Floats distance = -origin_.y / heading.y;
    Floats pyramid =
        abs(origin_.y) * select(is(EmitterShape::kSquare), 4.0F,
                                select(is(EmitterShape::kRing), kPiF * (1 - hole_ * hole_), 0.5F));
    if (any(is(EmitterShape::kCube))) {
      const Floats3 heights = heights_over_cube();
      const Spans<float> span = box_span(origin_, heading, Floats3::all(1.0F));
      distance = select(is(EmitterShape::kCube), zero_unless(span.is_filled(), span.first), distance);
      pyramid = select(is(EmitterShape::kCube), 4 * (heights.x + heights.y + heights.z), pyramid);
    }
    if (any(is(EmitterShape::kSphere))) {
      distance = select(is(EmitterShape::kSphere), 1 / length(heading), distance);
      pyramid = select(is(EmitterShape::kSphere),
                       zero_unless(dot(origin_, origin_) > 1, 2 * kPiF * ball_depth()), pyramid);
    }
    return zero_unless(pyramid > 0, clamp(distance * distance * (distance / pyramid) / volume_, 0.0F, 1e30F));
  }

 private:
  HWY_INLINE Where is(float shape) const { return equal(shape_, shape); }
  HWY_INLINE Floats3 to_world(const Floats3& v) const {
    return axes_[0] * v.x + axes_[1] * v.y + axes_[2] * v.z;
  }
  HWY_INLINE Floats3 to_unit(const Floats3& v) const {
    return {dot(inverse_rows_[0], v), dot(inverse_rows_[1], v), dot(inverse_rows_[2], v)};
  }
  HWY_INLINE Floats ball_depth() const { return cone_depth(1 / max(dot(origin_, origin_), 1.0F)); }
  HWY_INLINE Floats3 heights_over_cube() const {
    return max(abs(origin_) - Floats3::all(1.0F), Floats3::zero());
  }

  HWY_INLINE Floats3 on_flat_shape(const Sample2& sample) const {
    // Heitz, "A Low-Distortion Map Between Triangle and Square" (2019).
    const Floats half = 0.5F * min(sample.u, sample.v);
    Floats3 p = select(is(EmitterShape::kTriangle), Floats3{sample.u - half, 0.0F, sample.v - half},
                       {2 * sample.u - 1, 0.0F, 2 * sample.v - 1});
    if (none(is(EmitterShape::kRing))) return p;
    const Floats radius = sqrt(mix(hole_ * hole_, 1.0F, sample.u));
    const auto [sin, cos] = sin_cos_turns(sample.v);
    return select(is(EmitterShape::kRing), Floats3{radius * cos, 0.0F, radius * sin}, p);
  }

  /// On the faces that show, each as often as the point's height over it.
  HWY_INLINE Floats3 on_cube(const Sample2& sample) const {
    const Floats3 heights = heights_over_cube();
    const Floats pick = sample.u * (heights.x + heights.y + heights.z);
    const Where is_x = pick < heights.x, is_y = (pick < heights.x + heights.y) & !is_x;
    const Floats within =
        select(is_x, pick / heights.x,
               select(is_y, (pick - heights.x) / heights.y, (pick - heights.x - heights.y) / heights.z));
    const Floats a = 2 * clamp(within, 0.0F, 1.0F) - 1, b = 2 * sample.v - 1;
    return select(
        is_x, Floats3{with_sign_of(origin_.x, 1), a, b},
        select(is_y, Floats3{a, with_sign_of(origin_.y, 1), b}, {a, b, with_sign_of(origin_.z, 1)}));
  }

  Floats shape_, hole_, volume_, distance_;
  std::array<Floats3, 3> axes_, inverse_rows_;
  Floats3 arm_;     ///< from its centre to the point, in the units of its axes
  Floats3 origin_;  ///< the point, in the unit shape's coordinates
};

/// The emitter that each lane has hit, or -1.
HWY_INLINE Ints emitters_hit(const Emitters& emitters, const Primitives& hit, Where lanes) {
  const Spilled<int32_t> objects(hit.object), primitives(hit.index);
  Spilled<int32_t> found(Ints(-1));
  for_each_lane(lanes, [&](int lane) { found[lane] = emitters.find(objects[lane], primitives[lane]); });
  return found.lanes();
}

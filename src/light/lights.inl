// Suns and lamps on lanes. Every kind of light, here and in the files beside this one, has `sample`, which
// gives a direction toward it, its pdf, and what arrives along it if nothing is in the way.
//
// For a direction that a bounce chose, the sky has `find_pdf`, and an emitter `pdf`. No ray can hit a sun or
// a lamp, so they have `look`, which gives the pdf and what that direction sees of them.

struct LightSample {
  Floats3 direction;
  Floats distance;  ///< kEndless for a sun or the sky
  Colors weight;    ///< radiance over the pdf; for a point, its irradiance
  Floats pdf;       ///< kDeltaPdf for a point
};

struct LightSeen {
  Where is_seen;
  Floats distance;
  Colors radiance;
  Floats pdf;
};

/// A disk of even radiance, which gives a surface that faces it `irradiance`. `sin2` is that of half its
/// angle.
struct LightDisk {
  Floats3 toward;
  Floats sin2;
  Colors irradiance;

  /// Narrower ones count as points.
  HWY_INLINE Where has_size() const { return sin2 > 1e-12F; }
  HWY_INLINE Floats pdf() const { return select(has_size(), (0.5F / kPiF) / cone_depth(sin2), kDeltaPdf); }

  HWY_INLINE LightSample sample(const Sample2& sample) const {
    const Floats depth = cone_depth(sin2);
    return {select(has_size(), sample_cone(toward, depth, sample), toward), kEndless,
            irradiance * (1 / (1 - 0.5F * depth)), select(has_size(), (0.5F / kPiF) / depth, kDeltaPdf)};
  }

  HWY_INLINE LightSeen look(const Floats3& direction) const {
    const Floats3 off = direction - toward;
    return {has_size() & (0.5F * dot(off, off) <= cone_depth(sin2)), kEndless,
            irradiance * (1 / (kPiF * sin2)), pdf()};
  }
};

struct Sun {
  const SunRecord& record;

  /// As a point.
  HWY_INLINE LightSample centre(const TwoFloat3&) const {
    return {Floats3::splat(record.toward), kEndless, Colors::splat(record.irradiance), kDeltaPdf};
  }
  HWY_INLINE LightSample sample(const TwoFloat3&, const Sample2& sample) const {
    return disk().sample(sample);
  }
  HWY_INLINE LightSeen look(const TwoFloat3&, const Floats3& direction) const {
    return disk().look(direction);
  }

 private:
  HWY_INLINE LightDisk disk() const {
    return {Floats3::splat(record.toward), record.sin2, Colors::splat(record.irradiance)};
  }
};

/// A lamp in each lane: a bulb, which may be a spot light, or a panel.
class Lamps {
 public:
  HWY_NOINLINE Lamps(const Lights& lights, const Ints& index) {
    const LampRecord* records = lights.lamps.data();
    const auto [high, radius] = gather_member(records, index, &LampRecord::position);
    const auto [rest, shape] = gather_member(records, index, &LampRecord::position_rest);
    const auto [axis, rim_depth] = gather_member(records, index, &LampRecord::axis);
    const auto [strength, whole_depth] = gather_member(records, index, &LampRecord::strength);
    position_ = {high, rest};
    axis_ = axis;
    strength_ = strength;
    radius_ = radius;
    shape_ = shape;
    rim_depth_ = rim_depth;
    whole_depth_ = whole_depth;
    if (!lights.has_panels) return;
    const auto [right, half_height] = gather_member(records, index, &LampRecord::side);
    right_ = right;
    up_ = cross(axis_, unit(right)) * half_height;
    area_ = length(right) * half_height * select(equal(shape_, LampShape::kDisk), kPiF, 4.0F);
  }

  HWY_INLINE const TwoFloat3& position() const { return position_; }
  HWY_INLINE Floats radius() const { return radius_; }
  HWY_INLINE Where is_panel() const { return shape_ > LampShape::kBulb; }

  /// Moves each panel's position to a point of it, which then stands for all of it.
  HWY_INLINE void shrink_panels(const Sample2& sample) {
    if (any(is_panel())) position_ = select(is_panel(), position_ + on_panel(sample), position_);
  }

  /// As a point, which grows no brighter within its radius, or within `nearest`.
  HWY_INLINE LightSample centre(const TwoFloat3& from, Floats nearest = 0.0F) const {
    LightSample light = from_point(position_ - from, nearest);
    light.pdf = kDeltaPdf;
    // The shadow ray ends on the bulb, so that a glowing sphere of the same size does not block it.
    light.distance -= zero_unless(light.distance > radius_, radius_);
    return light;
  }

  HWY_INLINE LightSample sample(const TwoFloat3& from, const Sample2& sample) const {
    const Floats3 to_centre = position_ - from;
    LightSample light = from_point(
        any(is_panel()) ? select(is_panel(), to_centre + on_panel(sample), to_centre) : to_centre, 0.0F);
    const Where is_round = (radius_ > 0) & (light.distance > radius_);
    if (none(is_round)) return light;
    const LightSample round =
        LightDisk{light.direction, square(radius_ / light.distance), light.weight}.sample(sample);
    return {select(is_round, round.direction, light.direction),
            select(is_round, distance_to_bulb(to_centre, round.direction), light.distance),
            select(is_round, round.weight, light.weight), select(is_round, round.pdf, light.pdf)};
  }

  HWY_INLINE LightSeen look(const TwoFloat3& from, const Floats3& direction) const {
    const Floats3 to_centre = position_ - from;
    const LightSample whole = from_point(to_centre, 0.0F);
    LightSeen seen =
        LightDisk{whole.direction, square(radius_ / whole.distance), whole.weight}.look(direction);
    seen.is_seen = seen.is_seen & (whole.distance > radius_);
    seen.distance = distance_to_bulb(to_centre, direction);
    if (none(is_panel())) return seen;

    const Floats cosine = -dot(direction, axis_), distance = -dot(to_centre, axis_) / cosine;
    const Floats3 on_plane = direction * distance - to_centre;
    const Floats x = dot(on_plane, right_) / dot(right_, right_), y = dot(on_plane, up_) / dot(up_, up_);
    const Floats outline = select(equal(shape_, LampShape::kDisk), x * x + y * y, max(abs(x), abs(y)));
    return {seen.is_seen | (is_panel() & (cosine > 0) & (distance > 0) & (outline <= 1)),
            select(is_panel(), distance, seen.distance), select(is_panel(), strength_, seen.radiance),
            select(is_panel(), distance * distance / (area_ * cosine), seen.pdf)};
  }

  /// Narrows a span of the line to hold no less than the part of it that a spot light's cone does.
  HWY_INLINE Spans<float> within_beam(const Floats3& from_lamp, const Floats3& direction,
                                      Spans<float> span) const {
    const Where is_narrow = rim_depth_ < 0.99F;
    if (none(is_narrow)) return span;
    // The cone is convex. It parts the line at the roots of a quadratic, and holds one of the parts. They are
    // counted from where the line passes the axis, so that a narrow beam keeps its digits.
    const Floats tan2 = rim_depth_ * (2 - rim_depth_) / square(1 - rim_depth_), rate = dot(direction, axis_);
    const Floats3 drift = direction - axis_ * rate;
    const Floats shift =
        clamp(-dot(from_lamp, drift) / max(dot(drift, drift), 1e-12F), span.first, span.last);
    const Floats3 passing = from_lamp + direction * shift;
    const Floats depth = dot(passing, axis_);
    const Floats3 aside = passing - axis_ * depth;
    const Floats a = dot(drift, drift) - tan2 * rate * rate, b = dot(aside, drift) - tan2 * depth * rate;
    const Floats c = dot(aside, aside) - tan2 * depth * depth;
    const Floats q = -(b + with_sign_of(b, sqrt(max(b * b - a * c, 0.0F))));
    const Floats one = clamp(shift + q / a, span.first, span.last),
                 other = clamp(shift + c / q, span.first, span.last);
    const std::array joints{span.first, min(one, other), max(one, other), span.last};
    Spans<float> inside{kEndless, -kEndless};
    for (int i = 0; i < 3; ++i) {
      const Floats t = 0.5F * (joints[i] + joints[i + 1]) - shift;
      const Where holds = (depth + rate * t > 0) & ((a * t + 2 * b) * t + c < 0);
      inside = {select(holds, min(inside.first, joints[i]), inside.first),
                select(holds, joints[i + 1], inside.last)};
    }
    return {select(is_narrow, inside.first, span.first), select(is_narrow, inside.last, span.last)};
  }

 private:
  HWY_INLINE Floats3 on_panel(const Sample2& sample) const {
    const Floats3 p = select(equal(shape_, LampShape::kDisk), sample_disk(sample),
                             {2 * sample.u - 1, 2 * sample.v - 1, 0.0F});
    return right_ * p.x + up_ * p.y;
  }

  /// The whole lamp, as though it were at that offset.
  HWY_INLINE LightSample from_point(const Floats3& offset, Floats nearest) const {
    const Floats distance = max(length(offset), 1e-15F), inverse = 1 / distance;
    const Floats3 toward = offset * inverse, off_axis = toward + axis_;
    Floats share = 1.0F, pdf = kDeltaPdf;
    if (any(rim_depth_ <= 2)) {
      const Floats depth = 0.5F * dot(off_axis, off_axis);
      const Floats edge = select(depth <= whole_depth_, 1.0F,
                                 clamp((rim_depth_ - depth) / (rim_depth_ - whole_depth_), 0.0F, 1.0F));
      share = edge * edge * (3 - 2 * edge);
    }
    if (any(is_panel())) {
      share = select(is_panel(), area_ * max(-dot(toward, axis_), 0.0F), share);
      pdf = select(is_panel(), min(distance * distance / share, 1e30F), pdf);
    }
    return {toward, distance, strength_ * (share / square(max(distance, max(radius_, nearest)))), pdf};
  }

  HWY_INLINE Floats distance_to_bulb(const Floats3& to_centre, const Floats3& direction) const {
    const Floats along = dot(to_centre, direction);
    const Floats3 miss = to_centre - direction * along;
    // At a graze, rounding moves the bulb's surface along the ray by far more than elsewhere.
    return along - sqrt(max(radius_ * (radius_ + 2e-6F * along) - dot(miss, miss), 0.0F));
  }

  TwoFloat3 position_;
  Floats3 axis_, right_ = Floats3::zero(), up_ = Floats3::zero();
  Colors strength_;
  Floats radius_, shape_, rim_depth_, whole_depth_, area_ = 0.0F;
};

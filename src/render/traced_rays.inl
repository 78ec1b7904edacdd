// A vector of rays that the tracer has followed to their ends.

class TracedRays {
 public:
  HWY_INLINE TracedRays(const Tracer& tracer, int first, int count)
      : tracer_(tracer), ends_(tracer.ends), first_(first), lanes_(within(first, count)) {}

  HWY_INLINE Where lanes() const { return lanes_; }
  HWY_INLINE Where have(RayStatus status) const {
    return lanes_ & equal(load(ends_.status, first_), float(status));
  }

  HWY_INLINE TwoFloat3 origin() const { return load(tracer_.rays.origin, first_); }
  HWY_INLINE Floats3 first_direction() const { return load(tracer_.rays.direction.high, first_); }

  /// These are as in EndRows.
  HWY_INLINE TwoFloat3 position() const { return load(ends_.position, first_); }
  HWY_INLINE Floats3 direction() const { return load(ends_.direction.high, first_); }
  HWY_INLINE Floats length() const { return load(ends_.length, first_); }
  HWY_INLINE Floats straight() const { return load(ends_.straight, first_); }
  HWY_INLINE Floats3 approach() const { return load(ends_.approach, first_); }
  HWY_INLINE Floats run() const { return load(ends_.run, first_); }
  HWY_INLINE Floats log_index() const { return load(ends_.log_index, first_); }
  HWY_INLINE Hits hits() const {
    return {run(),
            {load(ends_.object, first_), load(ends_.primitive, first_)},
            load(ends_.u, first_),
            load(ends_.v, first_)};
  }

  HWY_INLINE Sighting sighting() const { return {origin(), position(), direction()}; }
  /// As a Vertex takes it.
  HWY_INLINE Floats3 step_back(const SurfacePoints& point) const {
    return approach() * -min(16 * point.gap, 0.5F * run());
  }

  /// Lanes that are `flat` go by the true normal.
  HWY_INLINE Bsdf bsdf_at(const Surface& surface, Floats wavelength, Where flat,
                          const Materials& materials) const {
    const Floats3& normal = surface.point.normal;
    BsdfParams params = surface.material.bsdf;
    if (materials.has_dispersion()) params.disperse(wavelength);
    // At a graze, the curve's direction and its chord's may lie on two sides of the surface.
    const Where agree = dot(direction(), normal) * dot(approach(), normal) > 0;
    return {params, -select(agree, direction(), approach()), normal,
            select(flat, normal, surface.point.shading_normal), materials.ggx_albedo()};
  }

  /// The angle between the first direction and the last.
  HWY_INLINE Floats deflection() const {
    const TwoFloat3 before = load(tracer_.rays.direction, first_), after = load(ends_.direction, first_);
    const Floats3 difference = after - before, sum = after.high + before.high;
    return 2 * atan2(sqrt(dot(difference, difference)), sqrt(dot(sum, sum)));
  }

  /// Adds the straight legs of their paths, up to `fog_left` along them.
  HWY_INLINE void follow(Floats fog_left, Profile& profile) const {
    for_each_leg(fog_left, lanes_,
                 [&](const Leg& leg, int, Where lanes) HWY_ATTR { profile.add(leg, lanes); });
  }

  /// A photon's ln n at that distance along its leg of that number, less that at the flight's start.
  HWY_INLINE Floats log_index(int leg, Floats along) const {
    if (leg == 0) return 0.0F;
    const Polylines::Corner& corner = tracer_.polylines.corners[leg - 1];
    return load(corner.log_index, first_) + load(corner.index_slope, first_) * along;
  }

  /// Calls `visit(leg, its number, lanes)`.
  template <class Visit>
  HWY_INLINE void for_each_leg(Floats fog_left, Where lanes, const Visit& visit) const {
    constexpr float kRoom = 1 - 1e-5F;
    const Where flies_on = have(RayStatus::kEscaped) & (length() < tracer_.scene.reach);
    const Floats whole = select(flies_on, tracer_.scene.reach, length());
    const Ints corners = load(tracer_.polylines.count, first_);
    Floats3 from = Floats3::zero();
    Floats start = 0.0F;
    for (int i = 0; any(lanes); ++i) {
      const Where has_corner = lanes & below(i, corners);
      Floats3 to = position() - origin();
      Floats end = whole;
      if (any(has_corner)) {
        const Polylines::Corner& corner = tracer_.polylines.corners[i];
        to = select(has_corner, load(corner.offset, first_), to);
        end = select(has_corner, min(load(corner.length, first_), whole), whole);
      }
      Leg leg{i == 0 ? origin() : origin() + from, i == 0 ? first_direction() : direction(), start,
              min(end, fog_left) - start, (end - start) * kRoom};
      const Where is_chord = lanes & !(flies_on & !has_corner) & (i == 0 ? straight() <= 0 : everywhere());
      if (any(is_chord)) {
        leg.direction = select(is_chord, unit(to - from), leg.direction);
        leg.room = select(is_chord, dot(to - from, leg.direction) * kRoom, leg.room);
      }
      visit(leg, i, lanes);
      from = to;
      start = max(end, start);
      lanes = has_corner & (start < fog_left);
    }
  }

 private:
  const Tracer& tracer_;
  const EndRows& ends_;
  int first_;
  Where lanes_;
};

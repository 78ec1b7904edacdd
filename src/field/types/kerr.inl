// A spinning black hole, which drags light round with it. Without spin it is `schwarzschild`.

struct Kerr {
  static constexpr const char* kName = "kerr";
  static constexpr bool kIsCaster = false;
  double mass = 0;
  std::optional<double> outer_radius;
  double spin = 0;

  void describe(Keys& keys) {
    keys.add("mass", mass, "M in metres.").required().within(kShortest, 1e9);
    keys.add("outer_radius", outer_radius, "Where the field ends.").length().by_default("1000 M");
    keys.add("spin", spin, "a / M, right-handed about local +Y.").within(-0.998, 0.998);
    keys.add_rule([this](Review& review) {
      if (outer_radius && *outer_radius <= 2 * mass)
        review.reject("outer_radius", "'outer_radius' must be more than twice 'mass'");
    });
  }

  struct Law {
    Float3 axis;
    float inverse_mass, spin;

    HWY_INLINE Floats3 dragged_accel(const Floats3& q, const Floats3& heading, bool is_forward) const {
      // A ray that runs back in time sees the hole spin the other way.
      const float a = is_forward ? spin : -spin;
      const Floats3 position = q * inverse_mass, up = Floats3::splat(axis);
      const Floats3 forward = heading * (1 / max(length(heading), 1e-18F));
      return KerrRay(position, forward, up, a).accel(position, forward, up, a) * inverse_mass;
    }

    HWY_INLINE Floats index_at_outline(const Floats3& q) const {
      return isotropic_index(0.5F / (inverse_mass * length(q)));
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    FieldLayout field = black_hole_layout(placement, mass, spin, outer_radius);
    field.absorb_within(capture_radius() * mass);
    const Vec3 axis = field.record.is_round ? field.black_hole->axis : Vec3{0, 1, 0};
    return field.with(Law{narrow(axis), float(1 / (mass * field.stretch)), float(spin)});
  }

 private:
  /// In masses: the geometric mean of the horizon and the innermost orbit of light, from within which none
  /// returns.
  double capture_radius() const {
    const double rest = 1 - spin * spin, angle = maths::atan2(std::sqrt(rest), -std::abs(spin));
    const double past_mass = 1 + 2 * maths::sin_cos_turns(angle / (3 * kPi)).cos;
    return std::sqrt(std::sqrt(rest) * (past_mass + std::sqrt(past_mass * past_mass - rest))) / 2;
  }
};

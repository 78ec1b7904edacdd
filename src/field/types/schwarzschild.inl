// A black hole as an index, in isotropic coordinates: n = (1 + m)^3 / (1 - m), with m = M / 2r.

struct Schwarzschild {
  static constexpr const char* kName = "schwarzschild";
  static constexpr bool kIsCaster = false;
  static constexpr double kCapture = 0.6;  ///< the radius, in masses, at which a ray is absorbed
  double mass = 0;
  std::optional<double> outer_radius;

  void describe(Keys& keys) {
    keys.add("mass", mass, "M in metres, in n = (1 + M/2r)^3 / (1 - M/2r).")
        .required()
        .within(kShortest, 1e9);
    keys.add("outer_radius", outer_radius, "Where the field ends.").length().by_default("1000 M");
    keys.add_rule([this](Review& review) {
      if (outer_radius && *outer_radius <= kCapture * mass) {
        review.reject("outer_radius", "'outer_radius' must be more than 0.6 times 'mass'");
      }
    });
  }

  struct Law {
    float horizon;  ///< M / 2
    float inverse_horizon;

    HWY_INLINE Floats pull(const FieldLocals&, Floats r2) const {
      r2 = max(r2, 1.1F * horizon * horizon);
      return (2 - 4 * inverse_horizon * sqrt(r2)) / (r2 * (r2 * (inverse_horizon * inverse_horizon) - 1));
    }

    HWY_INLINE Floats index_at_outline(const Floats3& q) const {
      return isotropic_index(horizon / length(q));
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    FieldLayout field = black_hole_layout(placement, mass, 0, outer_radius);
    field.absorb_within(kCapture * mass);
    const double horizon = mass / 2 * field.stretch;
    return field.with(Law{float(horizon), float(1 / horizon)});
  }
};

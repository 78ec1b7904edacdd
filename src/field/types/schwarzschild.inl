// A black hole as an index, in isotropic coordinates: n = (1 + m)^3 / (1 - m), with m = M / 2r.

struct Schwarzschild {
  static constexpr const char* kName = "schwarzschild";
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

    HWY_INLINE Floats3 accel(const FieldLocals&, const Floats3& q) const {
      const float horizon2 = horizon * horizon;
      const Floats r2 = max(dot(q, q), 1.1F * horizon2), r = sqrt(r2);
      return q * ((2 - 4 / horizon * r) / (r2 * (r2 * (1 / horizon2) - 1)));
    }

    HWY_INLINE Floats index_at_outline(const Floats3& q) const {
      const Floats m = horizon / length(q);
      return (1 + m) * (1 + m) * (1 + m) / (1 - m);
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    FieldLayout field = sphere_layout(placement, outer_radius.value_or(1000 * mass));
    field.absorb_within(kCapture * mass);
    field.record.strictness = 2;  // errors grow on the way round
    return field.with(Law{float(mass / 2 * field.stretch)});
  }
};

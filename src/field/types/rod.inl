// A gradient-index rod along local z: n^2 = n0^2 (1 - g^2 r^2), or n = n0 sech(g r).

enum class RodProfile { kParabolic, kSech };
constexpr auto words(RodProfile) { return std::array{"parabolic", "sech"}; }

struct Rod {
  static constexpr const char* kName = "rod";
  static constexpr bool kIsCaster = true;
  double radius = 0, length = 0;
  double n0 = 0, g = 0;
  RodProfile profile = RodProfile::kParabolic;

  void describe(Keys& keys) {
    keys.add("radius", radius, "Metres.").required().length();
    keys.add("length", length, "Along local z; it is centred.").required().length();
    keys.add("n0", n0, "The index on the axis.").required().above(0).at_most(1e6);
    keys.add("g", g, "The gradient constant, per metre.").required().within(-1e9, 1e9);
    keys.add("profile", profile, "n^2 = n0^2 (1 - g^2 r^2), or n = n0 sech(g r).");
    keys.add_rule([this](Review& review) {
      if (std::abs(g) * radius < (profile == RodProfile::kParabolic ? 1 : 40)) return;
      review.reject("g", "the index n falls to 0 inside the rod; lower 'g' or 'radius'");
    });
  }

  /// Lengths are in radii.
  struct Law {
    RodProfile profile;
    float n0, g;

    HWY_INLINE Floats3 accel(const FieldLocals&, const Floats3& q) const {
      const Floats pull = log_slope_over_r(q.x * q.x + q.y * q.y);
      return {q.x * pull, q.y * pull, 0.0F};
    }

    HWY_INLINE Floats log_slope_over_r(Floats r2) const {
      if (profile == RodProfile::kParabolic) return -g * g / max(1 - g * g * r2, 0.1F * (1 - g * g) + 1e-9F);
      // -g tanh(g r) / r, in a form that holds on the axis.
      const Floats x = 2 * g * sqrt(r2), mean = mean_decay(x);
      return -2 * g * g * mean / (2 - x * mean);
    }

    HWY_INLINE Floats index_at_outline(const Floats3& q) const {
      const Floats gr = g * min(sqrt(q.x * q.x + q.y * q.y), 1.0F), fall = exp(-gr);
      return n0 *
             (profile == RodProfile::kSech ? 2 * fall / (1 + fall * fall) : sqrt(max(1 - gr * gr, 1e-12F)));
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    return unit_layout(placement, Level::kUnitRod, Box::around({}, {radius, radius, length / 2}))
        .with(Law{profile, float(n0), float(std::abs(g) * radius)});
  }
};

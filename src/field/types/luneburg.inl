// The Luneburg lens, n^2 = 2 - (r/R)^2. It brings parallel rays to a point on its far rim.

struct Luneburg {
  static constexpr const char* kName = "luneburg";
  static constexpr bool kIsCaster = true;
  double radius = 1;

  void describe(Keys& keys) { keys.add("radius", radius, "R, in n^2 = 2 - (r/R)^2.").length(); }

  struct Law {
    float k;  ///< 1 / R^2

    HWY_INLINE Floats pull(const FieldLocals&, Floats r2) const { return -k / max(2 - k * r2, 0.1F); }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    FieldLayout field = lens_layout(placement, radius);
    return field.with(Law{1 / field.level(radius)});
  }
};

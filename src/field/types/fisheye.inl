// Maxwell's fisheye, n = 2 / (1 + (r/R)^2). It takes every ray from a point on its rim to the opposite one.

struct Fisheye {
  static constexpr const char* kName = "fisheye";
  static constexpr bool kIsCaster = true;
  double radius = 1;

  void describe(Keys& keys) { keys.add("radius", radius, "R, in n = 2 / (1 + (r/R)^2).").length(); }

  struct Law {
    float k;  ///< 1 / R^2

    HWY_INLINE Floats pull(const FieldLocals&, Floats r2) const { return -2 * k / (1 + k * r2); }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    FieldLayout field = lens_layout(placement, radius);
    return field.with(Law{1 / field.level(radius)});
  }
};

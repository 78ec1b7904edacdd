// The Eaton lens, n^2 = 2R/r - 1. It sends every ray back the way that it came.

struct Eaton {
  static constexpr const char* kName = "eaton";
  static constexpr bool kIsCaster = true;
  double radius = 1;

  void describe(Keys& keys) { keys.add("radius", radius, "R, in n^2 = 2R/r - 1.").length(); }

  struct Law {
    float rim;

    HWY_INLINE Floats pull(const FieldLocals&, Floats r2) const {
      r2 = max(r2, 1e-14F * rim * rim);
      return -rim / max(2 * rim - sqrt(r2), 0.1F * rim) / r2;
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    FieldLayout field = sphere_layout(placement, radius);
    field.absorb_within(1e-6 * radius);
    field.record.is_lens = true;
    field.record.strictness = 8;  // errors grow on the way round
    return field.with(Law{float(radius * field.stretch)});
  }
};

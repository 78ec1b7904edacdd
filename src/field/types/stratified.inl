// Air in layers: the index is linear in local y between the points of a profile.

struct Stratified {
  static constexpr const char* kName = "stratified";
  static constexpr bool kIsCaster = false;
  Vec3 size;
  Ramp<double> profile;

  void describe(Keys& keys) {
    keys.add("size", size, "Of the centred box of air.").required().spreads().length();
    keys.add("profile", profile, "The index by local y, {y: n, ...}: linear between, constant past the ends.")
        .required()
        .above(0);
  }

  /// Each layer is a band, in which n = offset + gain x (y - low).
  struct Law {
    HWY_INLINE Floats3 accel(const FieldLocals& layer, const Floats3& q) const {
      const Floats n = layer.offset + layer.gain * (q.y - layer.low);
      const Floats least = min(layer.offset, layer.offset + layer.gain * (layer.high - layer.low));
      return {0.0F, layer.gain / max(n, 0.25F * least), 0.0F};
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    const double top = size.y / 2;
    std::vector<double> edges{-top};
    for (const auto& point : profile) {
      if (std::abs(point.first) < top) edges.push_back(point.first);
    }
    edges.push_back(top);

    // Slopes are taken in double, so that air's small n - 1 loses nothing.
    FieldLayout field = layered_layout(placement, Box::around({}, size / 2));
    for (size_t i = 0; i + 1 < edges.size(); ++i) {
      const double low = edges[i] / top, high = edges[i + 1] / top;
      const double below = evaluate(profile, edges[i]), above = evaluate(profile, edges[i + 1]);
      field.bands.push_back({float(low), float(high), float(below), float((above - below) / (high - low))});
    }
    return field;
  }
};

// A push away from a point or a box, or a pull toward it, whose strength follows a curve.

enum class RadialShape { kSphere, kBox };
constexpr auto words(RadialShape) { return std::array{"sphere", "box"}; }

enum class Curve { kLinear, kPower, kPolynomial, kExponential };
constexpr auto words(Curve) { return std::array{"linear", "power", "polynomial", "exponential"}; }

enum class Metric { kGrin, kGordon };
constexpr auto words(Metric) { return std::array{"grin", "gordon"}; }

/// Bands over u from 0 to 1, parted where the clamp takes hold of the polynomial `f` or lets go.
inline std::vector<Band> clamped_bands(Vec3 f) {
  std::vector<double> edges{0, 1};
  for (const double constant : {f.x, f.x - 1}) {
    const double discriminant = f.y * f.y - 4 * f.z * constant;
    if (discriminant <= 0) continue;
    const double q = -(f.y + std::copysign(std::sqrt(discriminant), f.y)) / 2;
    for (const double root : {constant / q, f.z == 0 ? -1 : q / f.z}) {
      if (root > 1e-5 && root < 1 - 1e-5) edges.push_back(root);
    }
  }
  std::sort(edges.begin(), edges.end());
  std::vector<Band> bands;
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    // Off centre, to miss a point where f only touches 0 or 1.
    const double u = fieldbake::mix(edges[i], edges[i + 1], 0.4321), value = f.x + (f.y + f.z * u) * u;
    bands.push_back(
        {float(edges[i]), float(edges[i + 1]), value > 1 ? 1.0F : 0, value >= 0 && value <= 1 ? 1.0F : 0});
  }
  return bands;
}

struct Radial {
  static constexpr const char* kName = "radial";
  static constexpr bool kIsCaster = true;
  static constexpr double kDeadRadius = 1e-6;  ///< within which the field has no effect
  RadialShape shape = RadialShape::kSphere;
  Vec3 size{1, 1, 1};
  double inner_radius = 0, outer_radius = 1;
  Curve curve = Curve::kLinear;
  double a = 1, b = 0, c = 0;
  double amplitude = 1;
  Metric metric = Metric::kGrin;
  bool invert = false;
  bool inverse_square = false;
  bool absorb = false;

  void describe(Keys& keys) {
    keys.add("shape", shape, "r is the local distance from the centre, or from the box (0 inside it).");
    keys.add("size", size, "Of the box.").spreads().within(0, kFarthest);
    keys.add("inner_radius", inner_radius, "u is 0 up to here.").within(0, kFarthest);
    keys.add("outer_radius", outer_radius, "u is 1 here, and the field ends.").within(0, kFarthest);
    keys.add("curve", curve, "f is 1 - u, (1 - u)^a, a + b u + c u^2 or exp(-a u), clamped to 0..1.");
    keys.add("a", a, "See `curve`.").within(-1e9, 1e9);
    keys.add("b", b, "See `curve`.").within(-1e9, 1e9);
    keys.add("c", c, "See `curve`.").within(-1e9, 1e9);
    keys.add("amplitude", amplitude, "Radians a metre where f is 1; `scale` multiplies it.")
        .within(-1e9, 1e9);
    keys.add("metric", metric, "grin pushes rays outward, and gordon pulls them in.");
    keys.add("invert", invert, "Reverses the push.");
    keys.add("inverse_square", inverse_square, "Also multiplies by (inner_radius / max(r, inner_radius))^2.");
    keys.add("absorb", absorb, "A ray that reaches `inner_radius` ends, black.");
    keys.add_rule([this](Review& review) {
      if (inner_radius > outer_radius) {
        review.reject("inner_radius", "'inner_radius' must not be more than 'outer_radius'");
      }
      if (inverse_square && inner_radius == 0) {
        review.reject("inverse_square", "'inverse_square' needs an 'inner_radius' above 0");
      }
    });
  }

  /// In each band, the strength is offset + gain x f(u).
  struct Law {
    Curve curve;  ///< a linear one is a polynomial here
    bool inverse_square;
    float a, b, c;
    float tame;                  ///< the least u at which a steep curve is still tame
    float inner, inverse_width;  ///< u = (r - inner) x inverse_width
    float dead_radius;

    HWY_INLINE Floats f(Floats u) const {
      if (curve == Curve::kPolynomial) return a + (b + c * u) * u;
      if (curve == Curve::kExponential) return exp(-a * max(u, tame));
      const Floats left = clamp(1 - u, -1.0F, 1 - tame);
      return a == 3 ? left * left * left : pow(abs(left), a);
    }

    HWY_INLINE Floats strength(const FieldLocals& locals, Floats r) const {
      const Floats plain = locals.offset + locals.gain * f((r - inner) * inverse_width);
      if (!inverse_square) return plain;
      const float core_level = locals.field->outline == Level::kSphere ? inner * inner : inner;
      const Floats ratio = inner / max(r, 0.25F * inner);
      return select(locals.low > 0.999F * core_level, plain * ratio * ratio, plain);
    }

    HWY_INLINE Floats pull(const FieldLocals& locals, Floats r2) const {
      const Floats r = sqrt(r2);
      return zero_unless(r >= dead_radius, strength(locals, r) / r);
    }

    /// The commonest field is round and polynomial. Its band and its curve then fold into one parabola in r.
    /// That of a thin shell would lose its digits.
    HWY_INLINE bool fold_into(FieldLocals& locals) const {
      const float core = inner * inverse_width;
      if (!locals.field->is_round || curve != Curve::kPolynomial || inverse_square || core > 2) return false;
      const Floats gain = zero_unless(locals.inside, locals.gain);
      locals.parabola = {zero_unless(locals.inside, locals.offset) + gain * (a - (b - c * core) * core),
                         gain * ((b - 2 * c * core) * inverse_width),
                         gain * (c * inverse_width * inverse_width)};
      return true;
    }

    /// Of a box.
    HWY_INLINE Floats3 accel(const FieldLocals& locals, const Floats3& q) const {
      const Floats3 &side = locals.side,
                    out = (q - side * Floats3::splat(locals.field->half)) * (side * side);
      const Where over_face = dot(side, side) <= 1;
      const Floats r = select(over_face, dot(out, side), max(length(out), 1e-30F));
      return select(over_face, side, out * (1 / r)) * strength(locals, r);
    }
  };

  /// The Law, once it is folded. It gives 0 in the lanes outside the field.
  struct Folded {
    float dead_radius;

    HWY_INLINE Floats pull(const FieldLocals& locals, Floats r2) const {
      const auto& [constant, linear, quadratic] = locals.parabola;
      return zero_unless(r2 > dead_radius * dead_radius, (constant / r2 + quadratic) * sqrt(r2) + linear);
    }
  };

  FieldLayout lay_out(const Placement& placement, const Assets&) const {
    if (!is_box() && outer_radius == 0) return {};
    FieldLayout field =
        is_box() ? rounded_box_layout(placement, size, outer_radius) : sphere_layout(placement, outer_radius);
    field.push_by(placement);
    field.bands = bands_in(field);
    FieldRecord& record = field.record;
    if (absorb && (is_box() || inner_radius > 0)) record.absorbing = level_in(field, inner_radius);

    const Law law = law_in(field);
    // A step's error goes as the whole turn, times the fifth power of its length.
    const double turn = std::abs(amplitude) * outer_radius * fieldbake::square(largest(abs(placement.scale)));
    record.ease = float(maths::pow(turn + 1e-9, -0.2));
    // A fractional power has no Taylor series at the rim, which the estimate takes for granted.
    if (law.curve == Curve::kPower && a != 3 && a < 4) record.strictness = a < 1 ? 30 : 10;
    record.least_reach =
        float(field.stretch * std::min(1e-3 * outer_radius, inverse_square ? inner_radius : kInfinity));
    return field.with(law);
  }

 private:
  bool is_box() const { return shape == RadialShape::kBox; }
  double width() const { return std::max(1e-6, outer_radius - inner_radius); }

  float level_in(const FieldLayout& field, double r) const {
    return is_box() ? float(std::max(r, kDeadRadius)) : field.level(r);
  }

  /// The curve as a + b u + c u^2, where it is one.
  std::optional<Vec3> as_polynomial() const {
    const bool is_power = curve == Curve::kPower;
    if (curve == Curve::kPolynomial) return Vec3{a, b, c};
    if (curve == Curve::kLinear || (is_power && a == 1)) return Vec3{1, -1, 0};
    if (is_power && a == 2) return Vec3{1, -2, 1};
    if (a <= 0) return Vec3{1, 0, 0};  // the other curves are then 1 or more, and clamped
    return std::nullopt;
  }

  Law law_in(const FieldLayout& field) const {
    const std::optional<Vec3> polynomial = as_polynomial();
    const Vec3 constants = polynomial.value_or(Vec3{a, 0, 0});
    return {.curve = polynomial ? Curve::kPolynomial : curve,
            .inverse_square = inverse_square,
            .a = float(constants.x),
            .b = float(constants.y),
            .c = float(constants.z),
            .tame = float(-1 / std::max(a, 1.0)),
            .inner = float(inner_radius * field.stretch),
            .inverse_width = float(1 / (width() * field.stretch)),
            .dead_radius = float(kDeadRadius * field.stretch)};
  }

  /// The inside of a box, the core within `inner_radius`, and then the curve's own.
  std::vector<Band> bands_in(const FieldLayout& field) const {
    const double sign = (metric == Metric::kGordon) == invert ? 1 : -1;
    const auto strength = float(sign * amplitude * field.stretch);
    const std::optional<Vec3> polynomial = as_polynomial();
    std::vector<Band> bands;
    const auto add = [&](double radius, float offset, float gain) {
      const float low = bands.empty() ? -kEndless : bands.back().high;
      bands.push_back(
          {low, std::min(level_in(field, radius), field.record.outer), offset * strength, gain * strength});
    };
    if (is_box()) add(0, 0, 0);
    if (inner_radius > 0) add(inner_radius, polynomial ? std::clamp(float(polynomial->x), 0.0F, 1.0F) : 1, 0);
    for (const Band& band : polynomial ? clamped_bands(*polynomial) : std::vector<Band>{{0, 1, 0, 1}}) {
      add(inner_radius + band.high * width(), band.offset, band.gain);
    }
    bands.back().high = field.record.outer;
    return bands;
  }
};

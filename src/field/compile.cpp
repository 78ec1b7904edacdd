#include "field/compile.h"

#include <fmt/core.h>

#include "field/narrow.h"
#include "simd/maths.h"

namespace fieldbake {
namespace {

/// About ten float roundings.
constexpr double kSlack = 6e-7;
/// A radial field has no effect nearer than this.
constexpr double kDeadRadius = 1e-6;

Float3x3 narrow_rows(const Mat3& m) { return {narrow(m.rows[0]), narrow(m.rows[1]), narrow(m.rows[2])}; }
Mat3 magnitudes(const Mat3& m) { return {{abs(m.rows[0]), abs(m.rows[1]), abs(m.rows[2])}}; }

/// How much more a local coordinate may lose to rounding than its own size would: 1 if nothing is turned.
Vec3 rounding_gain(const Placement& placement, Vec3 half) {
  return magnitudes(placement.local_from_world()) * (magnitudes(placement.world_from_local()) * half) / half;
}

/// Lays out an index field that lies in the `local` box, with lengths counted in `unit`s of the local axes.
CompiledField place(const Placement& placement, Level outline, const Box& local, Vec3 unit) {
  const Vec3 half = max(local.size() / 2, Vec3::all(kShortest)), reach = abs(half * placement.scale);
  CompiledField field{.bounds = placement.world_bounds(local),
                      .unit_from_world = Mat3::diagonal(Vec3::all(1) / half) * placement.local_from_world(),
                      .centre = placement.position + placement.world_from_local() * local.centre()};
  const Mat3 local_from_world = Mat3::diagonal(Vec3::all(1) / unit) * placement.local_from_world();
  const double radius = outline == Level::kSphere ? largest(reach) : length(reach);
  FieldRecord& record = field.record;
  record.ball = {narrow(field.centre), float(radius * (1 + 1e-5) + 3e-7 * length(field.centre))};
  record.centre_rest = narrow_rest(field.centre);
  record.local_from_world = narrow_rows(local_from_world);
  record.world_from_local_force = narrow_rows(transpose(local_from_world));
  record.outline = record.banding = outline;
  record.outer = record.ease = record.strictness = 1;
  record.absorbing = -kEndless;
  record.slack_share = float(kSlack * largest(rounding_gain(placement, half)));
  field.bands = {{-kEndless, kEndless}};
  return field;
}

struct Spherical {
  CompiledField field;
  double stretch;  ///< the record's lengths for each local one

  float level(double radius) const { return float(square(radius * stretch)); }
};

Spherical place_sphere(const Placement& placement, Law law, double radius) {
  const Vec3 scale = abs(placement.scale);
  Spherical sphere{place(placement, Level::kSphere, Box::around({}, Vec3::all(radius)), Vec3::all(1)), 1};
  FieldRecord& record = sphere.field.record;
  record.law = law;
  record.is_round = smallest(scale) == largest(scale);
  if (record.is_round) {
    sphere.stretch = scale.x;
    sphere.field.bounds = Box::around(placement.position, Vec3::all(radius * scale.x));
    record.slack_share = float(kSlack);
  }
  record.slack_share *= 2;  // the level is a square
  record.outer = sphere.level(radius);
  sphere.field.bands = {{-kEndless, record.outer}};
  return sphere;
}

/// A lens that is smooth at its centre: `a` is 1 / R^2.
CompiledField smooth_lens(const Placement& placement, Law law, double radius) {
  Spherical sphere = place_sphere(placement, law, radius);
  sphere.field.record.a = 1 / sphere.level(radius);
  sphere.field.record.least_reach = float(1.1 * radius * sphere.stretch);
  return sphere.field;
}

/// A field that swallows what comes within `capture`: `a` is `length`.
CompiledField sink(const Placement& placement, Law law, double radius, double capture, double length) {
  Spherical sphere = place_sphere(placement, law, radius);
  sphere.field.record.a = float(length * sphere.stretch);
  sphere.field.record.absorbing = sphere.field.bands.front().low = sphere.level(capture);
  sphere.field.record.strictness = law == Law::kEaton ? 8 : 2;  // errors grow on the way round
  sphere.field.record.refracts = law == Law::kSchwarzschild;
  return sphere.field;
}

/// The curve as a + b u + c u^2, where it is one.
std::optional<Vec3> as_polynomial(const RadialField& radial) {
  const bool is_power = radial.curve == Curve::kPower;
  if (radial.curve == Curve::kPolynomial) return Vec3{radial.a, radial.b, radial.c};
  if (radial.curve == Curve::kLinear || (is_power && radial.a == 1)) return Vec3{1, -1, 0};
  if (is_power && radial.a == 2) return Vec3{1, -2, 1};
  if (radial.a <= 0) return Vec3{1, 0, 0};  // the other curves are then 1 or more, and clamped
  return std::nullopt;
}

/// Bands over u from 0 to 1, parted where the clamp takes hold of the polynomial or lets go.
std::vector<Band> clamped_bands(Vec3 f) {
  std::vector<double> edges{0, 1};
  for (const double constant : {f.x, f.x - 1}) {
    const double discriminant = f.y * f.y - 4 * f.z * constant;
    if (discriminant <= 0) continue;
    const double q = -(f.y + std::copysign(std::sqrt(discriminant), f.y)) / 2;
    for (const double root : {constant / q, f.z == 0 ? -1 : q / f.z}) {
      if (root > 1e-5 && root < 1 - 1e-5) edges.push_back(root);
    }
  }
  std::ranges::sort(edges);
  std::vector<Band> bands;
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    const double u = mix(edges[i], edges[i + 1], 0.4321), value = f.x + (f.y + f.z * u) * u;  // off any touch
    bands.push_back(
        {float(edges[i]), float(edges[i + 1]), value > 1 ? 1.0F : 0, value >= 0 && value <= 1 ? 1.0F : 0});
  }
  return bands;
}

Spherical place_radial(const RadialField& radial, const Placement& placement) {
  if (radial.shape == RadialShape::kSphere)
    return place_sphere(placement, Law::kPolynomial, radial.outer_radius);
  const Box local = Box::around({}, radial.size / 2).grown(radial.outer_radius);
  Spherical box{place(placement, Level::kBoxDistance, local, Vec3::all(1)), 1};
  FieldRecord& record = box.field.record;
  record.half = narrow(radial.size / 2);
  record.outer = float(radial.outer_radius);
  record.slack = record.slack_share * float(largest(radial.size) / 4 + radial.outer_radius / 16);
  return box;
}

CompiledField compile(const RadialField& radial, const Placement& placement, const Assets&) {
  Spherical shape = place_radial(radial, placement);
  FieldRecord& record = shape.field.record;
  const bool is_box = radial.shape == RadialShape::kBox;
  const auto level = [&](double r) { return is_box ? float(std::max(r, kDeadRadius)) : shape.level(r); };
  const double width = std::max(1e-6, radial.outer_radius - radial.inner_radius);
  const double sign = (radial.metric == Metric::kGordon) == radial.invert ? 1 : -1;
  const auto strength = float(sign * radial.amplitude * shape.stretch);
  const std::optional<Vec3> polynomial = as_polynomial(radial);
  const Vec3 constants = polynomial.value_or(Vec3{radial.a, -1 / std::max(radial.a, 1.0), 0});

  record.world_from_local_force = narrow_rows(placement.world_from_local());
  record.law = polynomial                      ? Law::kPolynomial
               : radial.curve == Curve::kPower ? Law::kPower
                                               : Law::kExponential;
  record.inner = float(radial.inner_radius * shape.stretch);
  record.inverse_width = float(1 / (width * shape.stretch));
  record.a = float(constants.x);
  record.b = float(constants.y);
  record.c = float(constants.z);
  // A step's error goes as the whole turn, times the fifth power of its length.
  const double turn =
      std::abs(radial.amplitude) * radial.outer_radius * square(largest(abs(placement.scale)));
  record.ease = float(maths::pow(turn + 1e-9, -0.2));
  // A fractional power has no Taylor series at the rim, which the estimate takes for granted.
  if (record.law == Law::kPower && radial.a != 3 && radial.a < 4) record.strictness = radial.a < 1 ? 30 : 10;
  record.dead_radius = float(kDeadRadius * shape.stretch);
  record.inverse_square = radial.inverse_square;
  record.least_reach =
      float(shape.stretch *
            std::min(1e-3 * radial.outer_radius, radial.inverse_square ? radial.inner_radius : kInfinity));
  if (radial.absorb && (is_box || radial.inner_radius > 0)) record.absorbing = level(radial.inner_radius);

  std::vector<Band>& bands = shape.field.bands = {};
  const auto add_band = [&](double radius, float offset, float gain) {
    const float low = bands.empty() ? -kEndless : bands.back().high;
    bands.push_back({low, std::min(level(radius), record.outer), offset * strength, gain * strength});
  };
  if (is_box) add_band(0, 0, 0);
  if (radial.inner_radius > 0)
    add_band(radial.inner_radius, polynomial ? std::clamp(record.a, 0.0F, 1.0F) : 1, 0);
  for (const Band& band : polynomial ? clamped_bands(*polynomial) : std::vector<Band>{{0, 1, 0, 1}}) {
    add_band(radial.inner_radius + band.high * width, band.offset, band.gain);
  }
  bands.back().high = record.outer;
  return shape.field;
}

CompiledField compile(const LuneburgField& lens, const Placement& placement, const Assets&) {
  return smooth_lens(placement, Law::kLuneburg, lens.radius);
}

CompiledField compile(const FisheyeField& lens, const Placement& placement, const Assets&) {
  return smooth_lens(placement, Law::kFisheye, lens.radius);
}

CompiledField compile(const EatonField& lens, const Placement& placement, const Assets&) {
  return sink(placement, Law::kEaton, lens.radius, 1e-6 * lens.radius, lens.radius);
}

CompiledField compile(const SchwarzschildField& hole, const Placement& placement, const Assets&) {
  return sink(placement, Law::kSchwarzschild, hole.outer_radius.value_or(1000 * hole.mass),
              SchwarzschildField::kCapture * hole.mass, hole.mass / 2);
}

CompiledField compile(const RodField& rod, const Placement& placement, const Assets&) {
  const Vec3 half{rod.radius, rod.radius, rod.length / 2};
  CompiledField field = place(placement, Level::kUnitRod, Box::around({}, half), half);
  field.record.law = rod.profile == RodProfile::kParabolic ? Law::kParabolicRod : Law::kSechRod;
  field.record.a = float(std::abs(rod.g) * rod.radius);
  field.record.b = float(rod.n0);
  field.record.refracts = true;
  return field;
}

CompiledField compile(const StratifiedField& air, const Placement& placement, const Assets&) {
  const Vec3 half = air.size / 2;
  CompiledField field = place(placement, Level::kUnitCube, Box::around({}, half), half);
  field.record.law = Law::kStratified;
  field.record.banding = Level::kY;
  field.record.slack = float(kSlack * (rounding_gain(placement, half).y - 0.999));

  // Slopes are taken in double, so that air's small n - 1 loses nothing.
  std::vector<double> edges{-half.y};
  for (const auto& point : air.profile) {
    if (std::abs(point.first) < half.y) edges.push_back(point.first);
  }
  edges.push_back(half.y);
  field.bands.clear();
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    const double low = edges[i] / half.y, high = edges[i + 1] / half.y;
    const double below = evaluate(air.profile, edges[i]), above = evaluate(air.profile, edges[i + 1]);
    field.bands.push_back({float(low), float(high), float(below), float((above - below) / (high - low))});
  }
  return field;
}

CompiledField compile(const GridField& air, const Placement& placement, const Assets& assets) {
  const Grid& grid = assets.grid(air.bake);
  const auto [least, most] = std::ranges::minmax(grid.values);
  if (const double index = air.base + air.strength * (air.strength < 0 ? most : least); !(index > 0)) {
    throw bad_input(air.bake.place,
                    fmt::format("the index n must stay above 0, but base + strength x '{}' falls to {:.6g}",
                                air.bake.text, index));
  }
  CompiledField field = place(placement, Level::kUnitCube, grid.layout.bounds, grid.layout.bounds.size() / 2);
  field.record.law = Law::kGrid;
  field.record.strictness = 4;  // the force kinks between cells
  field.record.a = float(air.base);
  field.record.b = float(air.strength);
  field.record.cells = grid.values.data();
  field.record.cell_counts = grid.layout.size;
  return field;
}

}  // namespace

void check_field(const FieldSettings& field, const Assets& assets) {
  if (const auto* grid = std::get_if<GridField>(&field.type)) require_volume(grid->bake, assets);
}

CompiledField compile_field(const FieldSettings& field, const Assets& assets) {
  check_field(field, assets);
  return std::visit([&](const auto& type) { return compile(type, field.placement, assets); }, field.type);
}

}  // namespace fieldbake

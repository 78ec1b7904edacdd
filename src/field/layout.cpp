#include "field/layout.h"

namespace fieldbake {
namespace {

/// About ten float roundings.
constexpr double kSlack = 6e-7;

Mat3 magnitudes(const Mat3& m) { return {{abs(m.rows[0]), abs(m.rows[1]), abs(m.rows[2])}}; }

/// How much more a local coordinate may lose to rounding than its own size would: 1 if nothing is turned.
Vec3 rounding_gain(const Placement& placement, Vec3 half) {
  return magnitudes(placement.local_from_world()) * (magnitudes(placement.world_from_local()) * half) / half;
}

/// Lays out an index field that lies in the `local` box, with lengths counted in `unit`s of the local axes.
FieldLayout place(const Placement& placement, Level outline, const Box& local, Vec3 unit) {
  const Vec3 half = max(local.size() / 2, Vec3::all(kShortest)), reach = abs(half * placement.scale);
  FieldLayout field{.bounds = placement.world_bounds(local),
                    .centre = placement.position + placement.world_from_local() * local.centre()};
  const Mat3 local_from_world = Mat3::diagonal(Vec3::all(1) / unit) * placement.local_from_world();
  const double radius = outline == Level::kSphere ? largest(reach) : length(reach);
  FieldRecord& record = field.record;
  record.ball = {narrow(field.centre), float(radius * (1 + 1e-5) + 3e-7 * length(field.centre))};
  record.centre_rest = narrow_rest(field.centre);
  record.local_from_world = narrow(local_from_world);
  record.world_from_local_force = narrow(transpose(local_from_world));
  record.unit_from_world = narrow(Mat3::diagonal(Vec3::all(1) / half) * placement.local_from_world());
  record.outline = record.banding = outline;
  record.outer = record.ease = record.strictness = 1;
  record.absorbing = -kEndless;
  record.slack_share = float(kSlack * largest(rounding_gain(placement, half)));
  field.bands = {{-kEndless, kEndless}};
  return field;
}

}  // namespace

void FieldLayout::push_by(const Placement& placement) {
  record.world_from_local_force = narrow(placement.world_from_local());
}

FieldLayout sphere_layout(const Placement& placement, double radius) {
  FieldLayout field = place(placement, Level::kSphere, Box::around({}, Vec3::all(radius)), Vec3::all(1));
  FieldRecord& record = field.record;
  const Vec3 scale = abs(placement.scale);
  record.is_round = smallest(scale) == largest(scale);
  if (record.is_round) {
    field.stretch = scale.x;
    field.bounds = Box::around(placement.position, Vec3::all(radius * scale.x));
    record.slack_share = float(kSlack);
  }
  record.slack_share *= 2;  // the level is a square
  record.outer = field.bands.front().high = field.level(radius);
  return field;
}

FieldLayout lens_layout(const Placement& placement, double radius) {
  FieldLayout field = sphere_layout(placement, radius);
  field.record.is_lens = true;
  field.record.least_reach = float(1.1 * radius * field.stretch);
  return field;
}

FieldLayout black_hole_layout(const Placement& placement, double mass, double spin,
                              std::optional<double> radius) {
  FieldLayout field = sphere_layout(placement, radius.value_or(1000 * mass));
  // Errors grow on the way round, and a fast spin lets light go round many times close by the horizon.
  field.record.strictness = float(1.3 + 0.4 * spin * spin / (1 - spin * spin));
  // A spin is turned as the product of the other two axes is, which tells in a mirrored placement.
  const Mat3 axes = placement.world_from_local();
  field.black_hole = {field.centre, normalize(cross(axes.column(2), axes.column(0))),
                      mass * largest(abs(placement.scale)), spin};
  return field;
}

FieldLayout rounded_box_layout(const Placement& placement, Vec3 size, double radius) {
  FieldLayout field =
      place(placement, Level::kBoxDistance, Box::around({}, size / 2).grown(radius), Vec3::all(1));
  FieldRecord& record = field.record;
  record.half = narrow(size / 2);
  record.outer = float(radius);
  record.slack = record.slack_share * float(largest(size) / 4 + radius / 16);
  return field;
}

FieldLayout unit_layout(const Placement& placement, Level outline, const Box& local) {
  return place(placement, outline, local, local.size() / 2);
}

FieldLayout layered_layout(const Placement& placement, const Box& local) {
  FieldLayout field = unit_layout(placement, Level::kUnitCube, local);
  field.record.banding = Level::kY;
  field.record.slack = float(kSlack * (rounding_gain(placement, local.size() / 2).y - 0.999));
  field.bands.clear();
  return field;
}

}  // namespace fieldbake

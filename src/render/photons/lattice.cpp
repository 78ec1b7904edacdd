#include "render/photons/lattice.h"

#include "render/world.h"
#include "simd/maths.h"
#include "trace/ray_query.h"

namespace fieldbake {
namespace {

/// A lamp's rectangle reaches at most this far aside for each metre ahead. Wider views take a whole cube.
constexpr double kWidestView = 2;

/// Right, up and forward. Right is the way in which the caster looks longest.
std::array<Vec3, 3> frame_for(const Caster& caster, Vec3 forward) {
  const auto across = [&](Vec3 v) { return v - forward * dot(v, forward); };
  Vec3 right = across(std::abs(forward.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 0, 1}) * (1e-9 * caster.radius());
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 own = across(caster.axes.column(axis));
    if (length(own) > 1.001 * length(right)) right = own;
  }
  return {normalize(right), cross(forward, normalize(right)), forward};
}

/// A light with a size comes from aside too, by this much for each metre.
double slant_of(const SunRecord& sun) { return std::sqrt(sun.sin2 / std::max(1.0 - sun.sin2, 0.1)); }

Lattice lattice_for(const SunRecord& sun, const Caster& caster) {
  const auto [right, up, forward] = frame_for(caster, -normalize(widen(sun.toward)));
  const double margin = slant_of(sun) * caster.reach_along(forward);
  return {.centre = caster.centre,
          .right = right * (caster.reach_along(right) + margin),
          .up = up * (caster.reach_along(up) + margin),
          .lead = 1.01 * (2 * caster.radius() + margin),
          .angle = 2 * maths::atan2(slant_of(sun), 1) / radians(1)};
}

/// Moves the lattice into the tile's plane and cuts it to that, so that its steps run on evenly into the next
/// tile's. One that the tile does not lie behind stays.
void fit_to_tile(const DetectorPlane& tile, const SunRecord& sun, const Caster& caster, Lattice& lattice) {
  const Vec3 forward = -widen(sun.toward);
  const int normal = tile.axis, first = (normal + 1) % 3, second = (normal + 2) % 3;
  if (std::abs(forward[normal]) < 1e-3) return;
  const double run = (tile.bounds.min[normal] - caster.centre[normal]) / forward[normal];
  Box shadow = tile.bounds;
  for (const int axis : {first, second}) {
    Vec3 measure;
    measure[axis] = 1;
    measure[normal] = -forward[axis] / forward[normal];
    const double middle = caster.centre[axis] + forward[axis] * run;
    const double half = caster.reach_along(measure) + slant_of(sun) * caster.radius() * length(measure);
    shadow.min[axis] = std::max(shadow.min[axis], middle - half);
    shadow.max[axis] = std::min(shadow.max[axis], middle + half);
    if (shadow.min[axis] >= shadow.max[axis]) return;
  }
  lattice.centre = shadow.centre() - forward * run;
  lattice.right = lattice.up = {};
  lattice.right[first] = shadow.size()[first] / 2;
  lattice.up[second] = shadow.size()[second] / 2;
  lattice.lead += length(shadow.size());
}

/// Tangents of the angles from `forward`, along the frame's right and up. None if the lamp is too near.
std::optional<Box> view_of(const Caster& caster, Vec3 from, const std::array<Vec3, 3>& frame,
                           double lamp_size) {
  const auto& [right, up, forward] = frame;
  const double distance = length(caster.centre - from), depth = caster.reach_along(forward);
  if (distance <= 1.01 * depth + lamp_size) return std::nullopt;
  Box view;
  if (caster.is_ball) {
    const double nearer =
        std::sqrt(square(distance) - square(caster.radius() < distance ? caster.radius() : depth));
    view = Box::around({}, Vec3{caster.reach_along(right), caster.reach_along(up), 0} / nearer);
  } else {
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 arm =
          caster.centre - from +
          caster.axes * Vec3{corner & 1 ? 1.0 : -1, corner & 2 ? 1.0 : -1, corner & 4 ? 1.0 : -1};
      view = merge(view, Vec3{dot(arm, right), dot(arm, up), 0} / dot(arm, forward));
    }
  }
  view = view.grown(lamp_size * depth / (distance * (distance - depth)));
  return largest(max(-view.min, view.max)) <= kWidestView ? std::optional(view) : std::nullopt;
}

std::vector<Lattice> lattices_for(const LampRecord& lamp, const Caster& caster) {
  const Vec3 from = widen_split({lamp.position.vector, lamp.position_rest.vector});
  const double size =
      lamp.position.number + length(Vec3{length(widen(lamp.side.vector)), lamp.side.number, 0});
  const double distance = std::max({length(caster.centre - from), caster.radius(), 4 * size});
  const auto looking = [&](const std::array<Vec3, 3>& frame, const Box& view) {
    const auto& [right, up, forward] = frame;
    return Lattice{.source = Lattice::kLamp,
                   .origin = from,
                   .centre = from + (forward + right * view.centre().x + up * view.centre().y) * distance,
                   .right = right * (distance * view.size().x / 2),
                   .up = up * (distance * view.size().y / 2),
                   .angle = 2 * maths::atan2(size, distance) / radians(1)};
  };

  const Vec3 toward = normalize(caster.centre - from);
  const std::array frame = frame_for(caster, toward);
  const std::optional<Box> view = toward == Vec3{} ? std::nullopt : view_of(caster, from, frame, size);
  if (const double rim = lamp.axis.number; rim < 0.5) {
    const double tangent = std::sqrt(rim * (2 - rim)) / (1 - rim);
    if (!view || square(2 * tangent) < view->size().x * view->size().y)
      return {looking(frame_for(caster, normalize(widen(lamp.axis.vector))),
                      Box::around({}, Vec3::all(tangent)))};
  }
  if (view) return {looking(frame, *view)};

  std::vector<Lattice> faces;
  faces.reserve(6);
  const Mat3 axes;
  for (int face = 0; face < 6; ++face) {
    faces.push_back(looking(
        {axes.rows[(face + 1) % 3], axes.rows[(face + 2) % 3], axes.rows[face % 3] * (face < 3 ? 1 : -1)},
        Box::around({}, Vec3::all(1))));
  }
  return faces;
}

Lattice lattice_for(const BeamRecord& beam) {
  // Its rim is softened over one step, which needs a little room.
  const double half = 1.07 * beam.radius;
  const Vec3 right =
      normalize(cross(beam.direction, std::abs(beam.direction.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
  return {.source = Lattice::kBeam,
          .origin = beam.position,
          .centre = beam.position,
          .right = right * half,
          .up = cross(beam.direction, right) * half};
}

/// Fields take their shares from the light outward, and then objects take what is left.
std::vector<bool> fields_before(const Caster& own, const Casters& casters,
                                FunctionRef<double(Vec3)> distance_to) {
  const auto place = [&](const Caster& caster) {
    return std::pair(distance_to(caster.centre) - caster.radius(), caster.field);
  };
  std::vector<bool> before(casters.has_field.size());
  for (const Caster& other : casters.all) {
    if (other.field >= 0) before[other.field] = own.field < 0 || place(other) < place(own);
  }
  return before;
}

/// How far ln n at the point lies above that at the eye, by the fields alone. It follows a ray from each out
/// of all fields, and both set off the same way, since an endless field has two outsides.
double log_index_at(const World& world, Vec3 point) {
  TraceSettings settings = world.trace_settings;
  settings.are_photons = true;
  for (const Vec3 way : {Vec3{0, 1, 0}, {0.6, 0, 0.8}, {-0.8, -0.6, 0}}) {
    const std::vector<TraceResult> ends =
        trace_rays(world.fields, Geometry(), settings,
                   std::array{Ray{world.camera.record().position, way}, Ray{point, way}});
    if (ends[0].status == RayStatus::kEscaped && ends[1].status == RayStatus::kEscaped)
      return ends[0].log_index - ends[1].log_index;
  }
  return 0;
}

}  // namespace

double Lattice::falloff_at(Vec3 point) const {
  if (source == kSun) return 1;
  const double near = source == kLamp ? length(centre - origin) : radius() / 2;
  return square(near / std::max(length(point - origin), near));
}

Lattice Lattice::with_photons(double count, bool as_point) const {
  constexpr double kFewestAcross = 48, kFewest = 16;
  Lattice fitted = *this;
  const double wanted = as_point || angle < 0.02 ? 1 : std::sqrt(8 * angle);
  fitted.sides = 1;
  while (fitted.sides < 8 && (fitted.sides < wanted || (!as_point && caster && caster->is_frosted)) &&
         2 * fitted.sides * kFewestAcross <= std::sqrt(count))
    fitted.sides *= 2;
  const double cells = std::max(count / (fitted.sides * fitted.sides), kFewest * kFewest);
  fitted.columns = int(std::round(std::clamp(std::sqrt(cells * length(right) / length(up)), 4.0, cells / 4)));
  fitted.rows = int(std::round(cells / fitted.columns));
  return fitted;
}

std::vector<Lattice> lattices_of(const World& world, const std::optional<DetectorPlane>& tile) {
  std::vector<Lattice> lattices;
  const auto add = [&](Lattice lattice, size_t light, const Caster& caster,
                       FunctionRef<double(Vec3)> distance_to) {
    if (!(length(cross(lattice.right, lattice.up)) > 1e-9 * square(lattice.radius())))
      return;  // seen edge on
    lattice.light = int32_t(light);
    lattice.caster = &caster;
    lattice.is_upstream = fields_before(caster, world.casters, distance_to);
    if (caster.core > 0 && length(lattice.centre - caster.centre) < caster.core) {
      const double ratio = lattice.radius() / caster.core;
      lattice.grading = maths::log(ratio + std::sqrt(1 + ratio * ratio));
    }
    lattices.push_back(std::move(lattice));
  };
  for (const Caster& caster : world.casters.all) {
    for (size_t i = 0; i < world.lights.suns.size(); ++i) {
      const SunRecord& sun = world.lights.suns[i];
      Lattice lattice = lattice_for(sun, caster);
      if (tile) fit_to_tile(*tile, sun, caster, lattice);
      add(lattice, i, caster, [&](Vec3 p) { return -dot(p, widen(sun.toward)); });
    }
    for (size_t i = 0; i < world.lights.lamps.size(); ++i) {
      const LampRecord& lamp = world.lights.lamps[i];
      for (const Lattice& lattice : lattices_for(lamp, caster))
        add(lattice, i, caster, [&](Vec3 p) { return length(p - widen(lamp.position.vector)); });
    }
  }
  for (size_t i = 0; i < world.lights.beams.size(); ++i) {
    lattices.push_back(lattice_for(world.lights.beams[i]));
    lattices.back().light = int32_t(i);
  }
  for (Lattice& lattice : lattices) {
    if (lattice.source != Lattice::kSun) lattice.log_index = log_index_at(world, lattice.origin);
  }
  return lattices;
}

}  // namespace fieldbake

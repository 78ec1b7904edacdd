#include "camera/settings.h"

#include <fmt/core.h>

#include "core/grid.h"
#include "schema/keys.h"
#include "schema/placement.h"

namespace fieldbake {
namespace {

constexpr const char* kSamePoint = "the camera's 'position' and 'look_at' are the same point";

/// A camera that is aimed by a direction looks at a point this far ahead, and so is sharp there.
void face(CameraSettings& camera, Vec3 forward) {
  constexpr double kSubjectDistance = 10;
  camera.look_at = camera.position + forward * kSubjectDistance;
}

void turn(CameraSettings& camera, Vec3 rotation) {
  const Mat3 axes = Placement{.rotation = rotation}.orientation();
  face(camera, -axes.column(2));
  camera.up = axes.column(1);
}

/// Its up turns with it, so that it passes smoothly over the poles.
void put_in_orbit(CameraSettings& camera, const Orbit& orbit) {
  const Mat3 axes = Placement{.rotation = {-orbit.elevation, orbit.azimuth, 0}}.orientation();
  camera.position = camera.look_at + axes.column(2) * orbit.radius;
  if (!camera.written.up) camera.up = axes.column(1);
}

void review_rivals(Review& review) {
  constexpr std::array<std::pair<const char*, const char*>, 5> kRivals{{{"rotation", "look_at"},
                                                                        {"rotation", "up"},
                                                                        {"rotation", "orbit"},
                                                                        {"orbit", "position"},
                                                                        {"focal_length", "fov"}}};
  for (const auto& [key, rival] : kRivals) {
    if (review.has(key) && review.has(rival))
      review.reject(key, fmt::format("a camera takes '{}' or '{}', not both", key, rival));
  }
  review.only_with("focal_length", {"sensor"});
}

}  // namespace

void Orbit::describe(Keys& keys) {
  keys.add("radius", radius, "Metres from `look_at`.").length();
  keys.add("azimuth", azimuth, "Degrees about Y: 0 is on +Z, and 90 on +X.").within(-1e9, 1e9);
  keys.add("elevation", elevation, "Degrees above the level.").within(-1e9, 1e9);
}

void CameraSettings::inherit(const CameraView& view) {
  if (!written.type) type = view.type;
  if (!written.fov) fov = view.fov;
  if (!written.height) height = view.height;
  if (orbit) return;
  if (!written.position) position = view.position;
  if (rotation) {
    turn(*this, *rotation);
  } else if (!written.look_at) {
    face(*this, view.forward);
    if (!written.up) up = view.up;
  }
  if (length(look_at - position) < kShortest) throw bad_input(provenance.location, kSamePoint);
}

void CameraSettings::describe(Keys& keys) {
  keys.add("from", from,
           "A mesh object, whose first camera this is; or `OBJECT/NODE`. Other keys override it.");
  keys.add("type", type, "An equirect picture has `look_at` in its centre.");
  keys.add("position", position, "Metres.").within(-kFarthest, kFarthest);
  keys.add("orbit", orbit, "In place of `position`: a place on a sphere round `look_at`.");
  keys.add("look_at", look_at, "The point in the middle of the picture.").within(-kFarthest, kFarthest);
  keys.add("up", up, "Which way is up; looking along it works too.");
  keys.add("rotation", rotation,
           "In place of `look_at` and `up`, as an object's. Unturned, it looks along -Z.")
      .within(-1e9, 1e9);
  keys.add("fov", fov, "Vertical field of view, in degrees.").above(0).below(180);
  keys.add("focal_length", focal_length, "In place of `fov`: millimetres.").within(1e-3, 1e9);
  keys.add("sensor", sensor, "Millimetres across the picture's width.").within(1e-3, 1e9);
  keys.add("shift", shift, "Slides the frame right and up, in widths.").count(2, 2).within(-100, 100);
  keys.add("height", height, "Of an orthographic view, in metres.").above(0).at_most(kFarthest);
  keys.add("aperture", aperture, "The lens's radius, for depth of field.").within(0, kFarthest);
  keys.add("focus_distance", focus_distance, "Where the picture is sharp.")
      .within(kShortest, kFarthest)
      .by_default("to `look_at`; 10 with `rotation` or `from`");
  keys.add_rule([this](Review& review) {
    review_rivals(review);
    written = {review.has("type"), review.has("position"), review.has("look_at"),
               review.has("up"),   review.has("fov"),      review.has("height")};
    if (orbit) put_in_orbit(*this, *orbit);
    if (rotation) turn(*this, *rotation);
    if (!from && length(look_at - position) < kShortest)
      review.reject(orbit ? "orbit" : written.look_at ? "look_at" : "position", kSamePoint);
    if (length(up) == 0) review.reject("up", "'up' must not be zero");
  });
}

void RenderSettings::describe(Keys& keys) {
  keys.add("size", size, "Width and height in pixels, at most 32768 each.").count(2, 2).whole().at_least(1);
  keys.add("overscan", overscan, "Pixels added on every side of an EXR, outside its display window.")
      .within(0, kLongestPictureSide);
  keys.add("samples", samples, "For each pixel. With 1, nothing is jittered.").within(1, 1 << 20);
  keys.add("bounces", bounces, "Diffuse or glossy.").within(0, 1024);
  keys.add("specular_bounces", specular_bounces, "Off mirrors and through glass.").within(0, 1024);
  keys.add("caustics", caustics, "Suns and lamps shine through lenses and glass, and off mirrors.");
  keys.add("photons", photons, "For each light and caster, and each beam.").within(1, 1 << 26);
  keys.add("clamp", clamp,
           "The most that light adds to a sample after a rough bounce. It dims fireflies, and loses their "
           "light.")
      .above(0)
      .by_default("none");
  keys.add("seed", seed, "Picks another set of samples.").within(-1e15, 1e15);
  keys.add("tolerance", tolerance, "The median error of a ray's final direction, in radians.")
      .within(1e-6, 1)
      .by_default("1e-4, or a quarter pixel if less");
  keys.add("max_distance", max_distance, "A ray that goes this far has escaped.").above(0).at_most(kFarthest);
  keys.add("max_steps", max_steps, "A ray that needs more steps ends, black.").within(1, 1e7);
  keys.add("transparent", transparent, "Leaves the background out of the colour and its alpha.");
  keys.add_rule([this](Review& review) {
    if (largest(size.values) + 2 * overscan <= kLongestPictureSide) return;
    review.reject("size", fmt::format("'size'{} is over the limit of {} pixels a side",
                                      overscan > 0 ? " with 'overscan'" : "", kLongestPictureSide));
  });
}

}  // namespace fieldbake

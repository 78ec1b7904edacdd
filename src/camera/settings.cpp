#include "camera/settings.h"

#include <fmt/core.h>

#include "core/grid.h"
#include "schema/keys.h"
#include "schema/placement.h"

namespace fieldbake {

void CameraSettings::describe(Keys& keys) {
  keys.add("type", type, "An equirect picture has `look_at` in its centre.");
  keys.add("position", position, "Metres.").within(-kFarthest, kFarthest);
  keys.add("look_at", look_at, "The point in the middle of the picture.").within(-kFarthest, kFarthest);
  keys.add("up", up, "Which way is up; looking along it works too.");
  keys.add("fov", fov, "Vertical field of view, in degrees.").above(0).below(180);
  keys.add("height", height, "Of an orthographic view, in metres.").above(0).at_most(kFarthest);
  keys.add("aperture", aperture, "The lens's radius, for depth of field.").within(0, kFarthest);
  keys.add("focus_distance", focus_distance, "Where the picture is sharp.")
      .within(kShortest, kFarthest)
      .by_default("to `look_at`");
  keys.add_rule([this](Review& review) {
    if (length(look_at - position) < kShortest) {
      review.reject(review.has("look_at") ? "look_at" : "position",
                    "the camera's 'position' and 'look_at' are the same point");
    }
    if (length(up) == 0) review.reject("up", "'up' must not be zero");
  });
}

void RenderSettings::describe(Keys& keys) {
  keys.add("size", size, "Width and height in pixels, at most 32768 each.").count(2, 2).whole().at_least(1);
  keys.add("samples", samples, "For each pixel. With 1, nothing is jittered.").within(1, 1 << 20);
  keys.add("bounces", bounces, "Diffuse or glossy.").within(0, 1024);
  keys.add("specular_bounces", specular_bounces, "Off mirrors and through glass.").within(0, 1024);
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
    if (largest(size.values) <= kLongestPictureSide) return;
    review.reject("size", fmt::format("'size' is over the limit of {} pixels a side", kLongestPictureSide));
  });
}

}  // namespace fieldbake

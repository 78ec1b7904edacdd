#include "fog/settings.h"

#include "core/black_body.h"
#include "core/grid.h"
#include "schema/keys.h"

namespace fieldbake {

void BakedColor::describe(Keys& keys) {
  keys.add("bake", bake, "Looked up in the volume's local coordinates.").required();
  keys.add("ramp", ramp, "Colours by the bake's value; without it, its channels are the colour.").at_least(0);
}

void BakedEmission::describe(Keys& keys) {
  BakedColor::describe(keys);
  keys.add("kelvin", kelvin, "Makes it a black body, with these temperatures at the values 0 and 1.")
      .count(2, 2)
      .within(0, kHottestKelvin)
      .by_default("none");
  keys.add("intensity", intensity, "A black body's luminance at the value 1; it multiplies other colours.")
      .at_least(0);
  keys.add_rule([this](Review& review) {
    if (kelvin && review.has("ramp")) review.reject("ramp", "an emission takes 'ramp' or 'kelvin', not both");
    if (kelvin && (*kelvin)[1] < kCoolestKelvin)
      review.reject("kelvin", "the temperature at the value 1 must be at least 100 kelvin");
  });
}

void VolumeSettings::describe(Keys& keys) {
  placement.describe(keys);
  keys.add("shape", shape, "Unless `bake` gives one.");
  keys.add("radius", radius, "Of a sphere.").length();
  keys.add("size", size, "Of a box.").spreads().length();
  keys.add("bake", bake, "A 3D bake that scales the density; its bounds are the local coordinates.");
  keys.add("velocity", velocity,
           "A 3D bake of how its smoke moves, in local metres a second, for the `motion` pass.");
  keys.add("density", density, "Extinction a metre.").within(0, 1e12);
  keys.add("albedo", albedo, "The share of extinction that is scattered.").within(0, 1);
  keys.add("emission", emission, "The radiance of a thick cloud.").at_least(0);
  keys.add("edge_fade", edge_fade, "Local metres inward over which the density rises from 0.").at_least(0);
  keys.add_rule([this](Review& review) {
    if (bake && review.has("shape")) review.reject("shape", "a volume takes 'shape' or 'bake', not both");
    if (review.has("size") && shape != VolumeShape::kBox) review.reject("size", "'size' needs 'shape: box'");
    if (review.has("radius") && (bake || shape != VolumeShape::kSphere)) {
      review.reject("radius", "'radius' needs 'shape: sphere'");
    }
  });
}

void FogSettings::describe(Keys& keys) {
  keys.add("density", density, "Extinction a metre, at `base_height`.").within(0, 1e12);
  keys.add("falloff", falloff, "The density goes as exp(-falloff (y - base_height)).").within(-1e6, 1e6);
  keys.add("base_height", base_height, "Metres.").within(-kFarthest, kFarthest);
  keys.add("albedo", albedo, "The share of extinction that is scattered.").within(0, 1);
  keys.add("anisotropy", anisotropy, "Henyey-Greenstein g; positive is bright toward the light.")
      .above(-1)
      .below(1);
  keys.add("ambient", ambient, "Even radiance that lights the fog, as suns and lamps do.").at_least(0);
  keys.add("bounces", bounces,
           "How often a path may scatter in fog and go on; from 1, the sky and flames light it.")
      .within(0, 1024);
  keys.add("dims_sun", dims_sun, "Whether the endless fog dims sunlight on its way in.");
  keys.add("distance", distance, "The length of a path after which there is no more fog.")
      .within(0, kFarthest)
      .by_default("`render.max_distance`");
  keys.add("volumes", volumes, "Local clouds, by name.");
  keys.add("method", method, "froxel reads a frustum grid wherever that serves; march is the reference.");
  keys.add("froxels", froxels, "The grid's columns, rows and slices.").count(3, 3).whole().within(1, 32768);
  keys.add_rule([this](Review& review) {
    if (dims_sun && falloff <= 0) {
      review.reject("dims_sun", "'dims_sun' needs a positive 'falloff': no sun gets through endless fog");
    }
    if (froxels[0] * froxels[1] * froxels[2] > kMostCells) {
      review.reject("froxels", "'froxels' is over the limit of 2^31 cells for a grid");
    }
  });
}

}  // namespace fieldbake

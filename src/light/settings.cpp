#include "light/settings.h"

#include "schema/keys.h"
#include "schema/placement.h"

namespace fieldbake {
namespace {

void add_direction(Keys& keys, Vec3& direction) {
  keys.add("direction", direction, "The way that the light travels.").required();
  keys.add_rule([&direction](Review& review) {
    if (length(direction) == 0) review.reject("direction", "'direction' must not be zero");
  });
}

}  // namespace

void ColorSky::describe(Keys& keys) { keys.add("color", color, "The same in every direction.").at_least(0); }

void GradientSky::describe(Keys& keys) {
  keys.add("zenith", zenith, "Straight up.").required().at_least(0);
  keys.add("horizon", horizon, "Level; the blend is linear in the direction's y.").required().at_least(0);
  keys.add("ground", ground, "Straight down.").required().at_least(0);
}

void ImageSky::describe(Keys& keys) {
  keys.add("path", path, "A latitude-longitude EXR or HDR, whose centre lies along -Z.").required();
}

void StarSky::describe(Keys& keys) {
  keys.add("count", count, "About how many stars the whole sky holds.").within(1, 1e8);
  keys.add("size", size, "Degrees across a star.").above(0).at_most(10);
  keys.add("galaxy", galaxy, "The brightness of a milky band.").at_least(0);
  keys.add("seed", seed, "Picks another sky.").within(-1e15, 1e15);
}

void EnvironmentSettings::describe(Keys& keys) {
  keys.add_kind("type", type, "What rays see when they escape.");
  keys.add("intensity", intensity, "Multiplies it.").at_least(0);
  keys.add("rotation", rotation, "Degrees about Y.").within(-1e9, 1e9);
}

void SunLight::describe(Keys& keys) {
  add_direction(keys, direction);
  keys.add("angle", angle, "Degrees across the disk, for soft shadows.").within(0, 180);
}

void PointLight::describe(Keys& keys) {
  keys.add("position", position, "Metres.").required().within(-kFarthest, kFarthest);
  keys.add("radius", radius, "Of the bulb, for soft shadows.").within(0, kFarthest);
}

void SpotLight::describe(Keys& keys) {
  PointLight::describe(keys);
  add_direction(keys, direction);
  keys.add("angle", angle, "Degrees across the cone.").above(0).at_most(360);
  keys.add("softness", softness, "The share of the cone, from its rim inward, that fades.").within(0, 1);
}

void AreaLight::describe(Keys& keys) {
  keys.add("position", position, "Of the panel's centre, in metres.")
      .required()
      .within(-kFarthest, kFarthest);
  add_direction(keys, direction);
  keys.add("size", size, "Width and height; the width is level.").count(2, 2).spreads().length();
  keys.add("radius", radius, "Makes it a disk.").length().by_default("none");
  keys.add_rule([this](Review& review) {
    if (radius && review.has("size"))
      review.reject("radius", "an area light takes 'size' or 'radius', not both");
  });
}

void BeamLight::describe(Keys& keys) {
  keys.add("position", position, "Where it starts, in metres.").required().within(-kFarthest, kFarthest);
  add_direction(keys, direction);
  keys.add("radius", radius, "Where it starts.").length();
  keys.add("divergence", divergence, "Degrees across the cone that it spreads in.").within(0, 120);
  keys.add("wavelength", wavelength, "Nanometres, for glass with `abbe`; `color` still says how it looks.")
      .within(100, 1e5)
      .by_default("white light");
}

void LightSettings::describe(Keys& keys) {
  keys.add_kind("type", type, "The kind of light.").required();
  keys.add("color", color, "Tints the light.").at_least(0);
  keys.add("intensity", intensity,
           "A sun's or a beam's irradiance; a lamp's power for each steradian; an area light's radiance.")
      .at_least(0);
}

}  // namespace fieldbake

#include "material/settings.h"

#include "schema/keys.h"
#include "schema/placement.h"

namespace fieldbake {
namespace {

void add_image_layout(Keys& keys, Pattern& pattern) {
  keys.add("repeat", pattern.repeat, "How often the image fits along U and V.")
      .count(2, 2)
      .spreads()
      .within(-1e6, 1e6);
  keys.add("filter", pattern.filter, "How the image is read between its pixels.");
}

}  // namespace

void Pattern::describe(Keys& keys) {
  keys.add("checker", checker, "Two colours, in alternating cubes.").at_least(0);
  keys.add("size", size, "The side of a checker cube.").within(kShortest, kFarthest);
  keys.add("bake", bake, "A bake to look up; without `ramp`, its channels are the colour.");
  keys.add("ramp", ramp, "Colours by the bake's value, or by its length if it holds vectors.").at_least(0);
  keys.add("space", space, "Where a checker or a bake is looked up.");
  keys.add("image", image,
           "Laid on by the mesh's UVs or across the shape. As a colour, it is sRGB unless EXR or HDR.");
  add_image_layout(keys, *this);
  keys.add_rule([this](Review& review) {
    if (int(review.has("checker")) + int(bake.has_value()) + int(image.has_value()) != 1) {
      return review.reject("", "a texture needs exactly one of 'checker', 'bake' and 'image'");
    }
    if (review.has("checker") && checker.size() != 2) review.reject("checker", "'checker' needs two colours");
    review.only_with("checker", {"size"});
    review.only_with("bake", {"ramp"});
    review.only_with("image", {"repeat", "filter"});
  });
}

void ScalarMap::describe(Keys& keys) {
  Pattern::describe(keys);
  keys.add("channel", channel, "The one to take.").by_default("r; for `alpha`, a if the image has it");
  keys.add_rule([this](Review& review) {
    if (channel == ColorChannel::kAlpha && !image)
      review.reject("channel", "only an 'image' has the channel 'a'");
  });
}

void NormalMap::describe(Keys& keys) {
  keys.add("image", image, "Normals in tangent space, with green up, as glTF and Blender have them.")
      .required();
  add_image_layout(keys, *this);
  keys.add("strength", strength, "Multiplies their tilt.").within(-100, 100);
}

void DiffuseMaterial::describe(Keys& keys) {
  keys.add("color", color, "The share of light that it reflects.").at_least(0);
}

void EmissiveMaterial::describe(Keys& keys) {
  keys.add("color", color, "Radiance from both sides; it reflects nothing.").at_least(0);
  keys.add("intensity", intensity, "Multiplies the colour.").at_least(0);
  keys.add("orbits", orbits,
           "A black hole, round whose +Y this is gas in circular orbit. Its light is shifted.");
}

void PbrMaterial::describe(Keys& keys) {
  keys.add("color", color, "The base colour, as in glTF.").at_least(0);
  keys.add("metallic", metallic, "0 is plastic and 1 is metal.").within(0, 1);
  keys.add("roughness", roughness, "0 is a mirror.").within(0, 1);
  keys.add("emission", emission, "Radiance of its own.").at_least(0);
}

void GlassMaterial::describe(Keys& keys) {
  keys.add("color", color, "Tints light at each surface that it passes through.").at_least(0);
  keys.add("ior", ior, "The refractive index inside.").within(0.01, 100);
  keys.add("abbe", abbe, "Abbe's number: the lower, the more it parts colours. `ior` is at 587.6 nm.")
      .within(1, 1e9)
      .by_default("none");
  keys.add("roughness", roughness, "Above 0, it is frosted.").within(0, 1);
}

void MaterialSettings::describe(Keys& keys) {
  keys.add_kind("type", type, "How it treats light.");
  keys.add("normal", normal, "A normal map.");
  keys.add("alpha", alpha, "The share of rays that meet it, shadow rays too; the rest pass.").within(0, 1);
  keys.add("alpha_cutoff", alpha_cutoff, "Makes it opaque where `alpha` reaches this, and absent elsewhere.")
      .within(0, 1)
      .by_default("none");
  keys.add_rule([](Review& review) { review.only_with("alpha", {"alpha_cutoff"}); });
}

}  // namespace fieldbake

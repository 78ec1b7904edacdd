#include "scene/field.h"

#include "scene/keys.h"

namespace fieldbake {

void RadialField::describe(Keys& keys) {
  keys.add("shape", shape, "r is the local distance from the centre, or from the box (0 inside it).");
  keys.add("size", size, "Of the box.").spreads().within(0, kFarthest);
  keys.add("inner_radius", inner_radius, "u is 0 up to here.").within(0, kFarthest);
  keys.add("outer_radius", outer_radius, "u is 1 here, and the field ends.").within(0, kFarthest);
  keys.add("curve", curve, "f is 1 - u, (1 - u)^a, a + b u + c u^2 or exp(-a u), clamped to 0..1.");
  keys.add("a", a, "See `curve`.").within(-1e9, 1e9);
  keys.add("b", b, "See `curve`.").within(-1e9, 1e9);
  keys.add("c", c, "See `curve`.").within(-1e9, 1e9);
  keys.add("amplitude", amplitude, "Radians a metre where f is 1; `scale` multiplies it.").within(-1e9, 1e9);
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

void LuneburgField::describe(Keys& keys) { keys.add("radius", radius, "R, in n^2 = 2 - (r/R)^2.").length(); }

void FisheyeField::describe(Keys& keys) {
  keys.add("radius", radius, "R, in n = 2 / (1 + (r/R)^2).").length();
}

void EatonField::describe(Keys& keys) { keys.add("radius", radius, "R, in n^2 = 2R/r - 1.").length(); }

void RodField::describe(Keys& keys) {
  keys.add("radius", radius, "Metres.").required().length();
  keys.add("length", length, "Along local z; it is centred.").required().length();
  keys.add("n0", n0, "The index on the axis.").required().above(0).at_most(1e6);
  keys.add("g", g, "The gradient constant, per metre.").required().within(-1e9, 1e9);
  keys.add("profile", profile, "n^2 = n0^2 (1 - g^2 r^2), or n = n0 sech(g r).");
  keys.add_rule([this](Review& review) {
    if (std::abs(g) * radius < (profile == RodProfile::kParabolic ? 1 : 40)) return;
    review.reject("g", "the index n falls to 0 inside the rod; lower 'g' or 'radius'");
  });
}

void SchwarzschildField::describe(Keys& keys) {
  keys.add("mass", mass, "M in metres, in n = (1 + M/2r)^3 / (1 - M/2r).").required().within(kShortest, 1e9);
  keys.add("outer_radius", outer_radius, "Where the field ends.").length().by_default("1000 M");
  keys.add_rule([this](Review& review) {
    if (outer_radius && *outer_radius <= kCapture * mass) {
      review.reject("outer_radius", "'outer_radius' must be more than 0.6 times 'mass'");
    }
  });
}

void StratifiedField::describe(Keys& keys) {
  keys.add("size", size, "Of the centred box of air.").required().spreads().length();
  keys.add("profile", profile, "The index by local y, {y: n, ...}: linear between, constant past the ends.")
      .required()
      .above(0);
}

void GridField::describe(Keys& keys) {
  keys.add("bake", bake, "A 3D bake, whose bounds are the field's local coordinates.").required();
  keys.add("base", base, "n = base + strength x value.").within(-1e9, 1e9);
  keys.add("strength", strength, "Negative for hot air.").required().within(-1e9, 1e9);
}

void FieldSettings::describe(Keys& keys) {
  keys.add_kind("type", type, "A push along the radius, or a refractive index.").required();
  placement.describe(keys);
}

}  // namespace fieldbake

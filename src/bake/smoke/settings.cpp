#include "bake/smoke/settings.h"

namespace fieldbake {

void SmokeSource::describe(Keys& keys) {
  Region::describe(keys);
  keys.add("density", density, "What it raises its cells' density to.")
      .count(1, 1)
      .within(0, 1e9)
      .by_default("1");
  keys.add("temperature", temperature, "What it raises their temperature to; a negative one lowers it.")
      .count(1, 1)
      .within(-1e9, 1e9)
      .by_default("1");
  keys.add("velocity", velocity, "What it blows the air in its cells at.").count(2, 3).within(-1e12, 1e12);
}

void SmokeSettings::describe(Keys& keys) {
  keys.add("sources", sources, "Regions that give off smoke and heat, by name.");
  keys.add("walls", walls, "Regions that it goes round, and that push it if they move. Open meshes count.");
  keys.add("buoyancy", buoyancy, "Lift along the world's +Y, in m/s^2 at a temperature of 1.")
      .within(-1e9, 1e9);
  keys.add("cooling", cooling, "The rate at which temperature decays, in 1/s.").within(0, 1e9);
  keys.add("dissipation", dissipation, "The rate at which density decays, in 1/s.").within(0, 1e9);
  keys.add("vorticity", vorticity, "How strongly the smoke's own swirls are kept spinning, in 1/s.")
      .within(0, 1000);
  keys.add("turbulence", turbulence, "The RMS push of curl noise, in m/s^2 at a temperature of 1.")
      .within(0, 1e9);
  keys.add("eddy_size", eddy_size, "The width of that noise's eddies, in metres.")
      .length()
      .by_default("the widest source's");
  keys.add("seed", seed, "Picks that noise's pattern.");
  keys.add("wind", wind, "The wind that it is in: a velocity, or a bake of them.")
      .count(2, 3)
      .within(-1e12, 1e12);
  keys.add("border", border,
           "Whether air leaves freely, but for the floor, or the whole border holds the wind.")
      .by_default("open, or hold with `wind`");
  keys.add("warmup", warmup, "Seconds that are run before time 0.")
      .at_least(0)
      .by_default("0, or 4 with `loop`");
  keys.add("loop", loop, "Seconds until it repeats exactly; rounded to whole frames.").above(0);
  keys.add_rule([this](Review& review) {
    if (loop && dissipation == 0) {
      review.reject("dissipation",
                    "with 'loop', 'dissipation' must be above 0, or each lap would hold more smoke");
    }
  });
}

}  // namespace fieldbake

#include "bake/noise/settings.h"

#include "schema/keys.h"

namespace fieldbake {

void NoiseSettings::describe(Keys& keys) {
  keys.add("noise", kind, "The kind of noise in each octave. A curl takes all but `worley`.");
  keys.add("seed", seed, "Picks the pattern.");
  keys.add("frequency", frequency, "Noise cells a metre: one number, or one for each axis.")
      .count(1, 3)
      .above(0)
      .by_default("4 / longest side");
  keys.add("offset", offset, "Slides the pattern, in noise cells: one number, or one for each axis.")
      .count(1, 3)
      .by_default("0");
  keys.add("octaves", octaves, "How many layers of noise are summed.").within(1, 32);
  keys.add("lacunarity", lacunarity, "An octave's frequency over that of the one before.")
      .above(0)
      .at_most(1000);
  keys.add("gain", gain, "An octave's weight over that of the one before.").within(0, 1000);
  keys.add("fractal", fractal, "What an octave's noise n becomes: n, 1 - 2|n| or 2|n| - 1.");
  keys.add("amplitude", amplitude, "Scales the noise, which is within -1 to 1.");
  keys.add("tile", tile, "Makes it repeat past the bounds, rounding every octave's period to fit them.");
  keys.add("evolve", evolve, "How many unrelated patterns it passes through in a second.").at_least(0);
  keys.add("loop", loop, "Seconds until it repeats; `evolve` is rounded to whole patterns, at least two.")
      .at_least(1e-9);
  keys.add_rule([this](Review& review) {
    if (tile && kind == NoiseKind::kSimplex) {
      review.reject("tile",
                    "simplex noise cannot tile, as its lattice is slanted; use perlin, value or worley");
    }
  });
}

}  // namespace fieldbake

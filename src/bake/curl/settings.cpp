#include "bake/curl/settings.h"

#include "schema/keys.h"

namespace fieldbake {

void CurlSettings::describe(Keys& keys) {
  noise.describe(keys);
  keys.add("derivative", derivative,
           "Exact, by differences over `epsilon`, or by differences between cells, which then find no "
           "divergence.");
  keys.add("epsilon", epsilon, "The step of `central` differences, in metres.").above(0);
  keys.add("flow", flow, "A constant velocity to add; it too goes round obstacles.")
      .count(2, 3)
      .within(-1e12, 1e12);
  keys.add("obstacles", obstacles, "Objects that the wind runs along, and is 0 inside.");
  keys.add("obstacle_range", obstacle_range, "How far out obstacles turn the wind, in metres.")
      .above(0)
      .by_default("one noise cell");
  keys.add("rms_speed", rms_speed, "Scales the noise to this RMS speed at time 0, leaving out `flow`.")
      .within(0, 1e12);
  keys.add("normalize", normalize, "Gives every vector unit length, which loses zero divergence.");
  keys.add_rule([this](Review& review) {
    if (noise.kind != NoiseKind::kWorley) return;
    review.reject("noise", "worley noise has creases, so it makes no wind; it is for 'type: noise'");
  });
}

}  // namespace fieldbake

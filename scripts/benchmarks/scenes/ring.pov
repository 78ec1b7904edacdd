// ring.yaml for POV-Ray, whose diffuse lacks the 1 / pi.
#version 3.7;
global_settings { assumed_gamma 1 }
#default { pigment { rgb 0.8 } finish { ambient 0 diffuse 1 } }

camera { location <0, 2, 2.4> right -x * 16 / 9 direction z * 0.5 / tan(radians(20)) look_at <0, -0.25, 0> }
light_source { -1e3 * <1, -1, -0.3> rgb 2.5 / pi parallel point_at 0 }
light_source { -1e3 * <-0.6, -0.7, -1> rgb 1 / pi parallel point_at 0 }
plane { y, -0.5 }
#include "ring.inc"

// shafts.yaml for POV-Ray, without its bounce. The caller declares Steps, the media samples along a ray.
#version 3.7;
global_settings { assumed_gamma 1 }
#default { pigment { rgb 0.8 } finish { ambient 0 diffuse 1 } }

#declare Eye = <0, 1.7, 14>;
camera { location Eye right -x * 16 / 9 direction z * 0.5 / tan(radians(25)) look_at <0, 3, 0> }
background { rgb <0.05, 0.07, 0.1> }
// POV-Ray's diffuse lacks the 1 / pi, and its phase function the 1 / (4 pi).
light_source { -1e4 * <0.35, -0.4, 0.85> rgb 6 / pi parallel point_at 0 }

plane { y, 0 hollow }
box { <-12, 7, -5>, <12, 7.5, 1> }
#for (X, -9, 9, 3)
  box { <X - 0.6, 0, -2.6>, <X + 0.6, 7, -1.4> }
#end

sphere {
  Eye, 60 hollow no_shadow
  pigment { rgbt 1 }
  interior {
    media {
      scattering { 5, 0.04 * 0.9 / 4 eccentricity 0.5 extinction 4 / 0.9 }
      // A table is quicker than a function.
      density {
        gradient y
        color_map { #for (Y, 0, 64, 2) [Y / 64 rgb exp(-0.08 * Y)] #end }
        scale 64 translate -1e-3 * y
      }
      // Random samples in many intervals gave the least error for the time. POV-Ray fails past about 256.
      method 2 intervals Steps / 2 samples 2, 2
    }
  }
}

// The functions of <cmath> whose last bits differ between CPUs, in versions that do not.
// Whatever reaches an output uses these; sqrt, floor and the like are exact and need no stand-in.
#pragma once

namespace fieldbake::maths {

double exp(double x);            ///< 0 below -708, and finite however large x is
double log(double x);            ///< for x > 0
double pow(double x, double y);  ///< for x >= 0
double mean_decay(double x);     ///< (1 - e^-x) / x, right near 0 too
double atan2(double y, double x);

struct SinCos {
  double sin, cos;
};

/// Of an angle in whole turns, so that right angles are exact.
SinCos sin_cos_turns(double turns);
inline SinCos sin_cos_degrees(double degrees) { return sin_cos_turns(degrees / 360); }

}  // namespace fieldbake::maths

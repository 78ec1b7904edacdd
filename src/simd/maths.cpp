// The lane series, on a single lane.
#include "simd/maths.h"

#include "simd/one_lane.h"

namespace fieldbake::maths {
namespace {

using one_lane::Doubles;

double only_lane(Doubles x) { return one_lane::hn::GetLane(x.raw); }

}  // namespace

double exp(double x) { return only_lane(one_lane::exp(Doubles(x))); }
double log(double x) { return only_lane(one_lane::log(Doubles(x))); }
double pow(double x, double y) { return only_lane(one_lane::pow(Doubles(x), y)); }
double mean_decay(double x) { return only_lane(one_lane::mean_decay(Doubles(x))); }
double atan2(double y, double x) { return only_lane(one_lane::atan2(Doubles(y), Doubles(x))); }

SinCos sin_cos_turns(double turns) {
  const auto [sin, cos] = one_lane::sin_cos_turns(Doubles(turns));
  return {only_lane(sin), only_lane(cos)};
}

}  // namespace fieldbake::maths

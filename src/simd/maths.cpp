// The lane series, on a single lane.
#include "simd/maths.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#define HWY_COMPILE_ONLY_SCALAR
#include <hwy/highway.h>

namespace fieldbake::maths {
namespace {
namespace lanes {
#include "simd/lanes.inl"
#include "simd/series.inl"
}  // namespace lanes

using lanes::Doubles;

double only_lane(Doubles x) { return lanes::hn::GetLane(x.raw); }

}  // namespace

double exp(double x) { return only_lane(lanes::exp(Doubles(x))); }
double log(double x) { return only_lane(lanes::log(Doubles(x))); }
double pow(double x, double y) { return only_lane(lanes::pow(Doubles(x), y)); }
double mean_decay(double x) { return only_lane(lanes::mean_decay(Doubles(x))); }
double atan2(double y, double x) { return only_lane(lanes::atan2(Doubles(y), Doubles(x))); }

SinCos sin_cos_turns(double turns) {
  const auto [sin, cos] = lanes::sin_cos_turns(Doubles(turns));
  return {only_lane(sin), only_lane(cos)};
}

}  // namespace fieldbake::maths

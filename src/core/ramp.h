// Piecewise linear functions: remaps, colour ramps, index profiles.
#pragma once

#include <map>

#include "core/vec.h"

namespace fieldbake {

template <class Value>
using Ramp = std::map<double, Value>;

/// Linear between the points and constant past them. The ramp must have a point.
template <class Value>
Value evaluate(const Ramp<Value>& ramp, double x) {
  const auto after = ramp.upper_bound(x);
  if (after == ramp.begin()) return after->second;
  const auto before = std::prev(after);
  if (after == ramp.end()) return before->second;
  const double t = (x - before->first) / (after->first - before->first);
  return before->second + (after->second - before->second) * t;
}

}  // namespace fieldbake

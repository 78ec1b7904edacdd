// The cubic between two values with given slopes.
#pragma once

namespace fieldbake {

/// `t` runs from 0 to 1, and the slopes are by it.
template <class T>
constexpr T hermite(const T& from, const T& from_slope, const T& to, const T& to_slope, double t) {
  return from + (to - from) * (t * t * (3 - 2 * t)) + (from_slope * (1 - t) - to_slope * t) * (t * (1 - t));
}

}  // namespace fieldbake

// The lane types with one lane each, for code that shares a kernel's source but is compiled only once.
#pragma once

#define HWY_COMPILE_ONLY_SCALAR
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace fieldbake::one_lane {
inline constexpr int kLaneLimit = 1;
#include "simd/lanes.inl"
#include "simd/series.inl"
}  // namespace fieldbake::one_lane

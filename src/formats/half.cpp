#include "formats/half.h"

#include <Imath/half.h>

namespace fieldbake {

void halves_from_floats(std::span<const float> floats, uint16_t* halves) {
  std::ranges::transform(floats, halves,
                         [](float value) { return imath_float_to_half(within_halves(value)); });
}

void floats_from_halves(std::span<const uint16_t> halves, float* floats) {
  std::ranges::transform(halves, floats, [](uint16_t half) { return imath_half_to_float(half); });
}

float float_from_half(uint16_t half) { return imath_half_to_float(half); }

}  // namespace fieldbake

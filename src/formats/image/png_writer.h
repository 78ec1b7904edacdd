// Writes 8-bit PNG files.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "core/file.h"
#include "formats/options.h"

namespace fieldbake {

/// The nearest of the 256 codes that 0 to 1 is spread over, halves going up; 0 for NaN.
inline uint8_t byte_from_unit(double unit) {
  const double code = unit * 255 + 0.5;
  return code >= 255 ? 255 : code > 0 ? uint8_t(code) : 0;
}

/// One to four interleaved channels: Y, YA, RGB or RGBA. A `range` and the `texts` are recorded in the file.
void encode_png(int width, int height, int channels, std::span<const uint8_t> pixels, Sink sink,
                std::optional<Interval> range = {}, const std::map<std::string, std::string>& texts = {});

}  // namespace fieldbake

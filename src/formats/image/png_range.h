// The range of values that a PNG's codes 0 to 255 stand for, and its record in the file.
#pragma once

#include <string>
#include <string_view>

#include "formats/image/png_writer.h"
#include "formats/options.h"

namespace fieldbake {

/// In a range that is even about 0, that lies just between codes 127 and 128. What is 0 but for rounding
/// therefore counts as 0, or still air would speckle.
inline uint8_t code_in_range(double value, Interval range) {
  constexpr double kRounding = 1e-3 / 255;  // a thousandth of a code
  const double width = range.high - range.low;
  return byte_from_unit(((std::abs(value) < kRounding * width ? 0 : value) - range.low) / width);
}

/// A warning if values of that extent reach more than half a code past the range.
std::optional<std::string> describe_clipping(Interval extent, Interval range);

/// As a scene has it, such as "[-2, 2]".
std::string format_range(Interval range);

/// A tEXt chunk that records the range.
std::string encode_range_chunk(Interval range);

/// Nothing unless the bytes are a PNG with such a chunk. Throws bad_input if they are a damaged PNG.
std::optional<Interval> recorded_range(std::string_view bytes);

}  // namespace fieldbake

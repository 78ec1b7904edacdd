// The range of values that a PNG's black and white stand for, and its record in the file.
#pragma once

#include <map>
#include <string>

#include "formats/image/image.h"
#include "formats/options.h"

namespace fieldbake {

/// From 0 at the low end to 1 at the high one. In a range that is even about 0, that lies just between two
/// codes. What is 0 but for rounding therefore counts as 0, or still air would speckle.
inline double unit_in_range(double value, Interval range, SampleType type) {
  const double rounding = 1e-3 / largest_code(type), width = range.high - range.low;
  return ((std::abs(value) < rounding * width ? 0 : value) - range.low) / width;
}

/// A warning if values of that extent reach more than half a code past the range.
std::optional<std::string> describe_clipping(Interval extent, Interval range, SampleType type);

/// As a scene has it, such as "[-2, 2]".
std::string format_range(Interval range);

/// Adds the record to a PNG's texts, or finds it among them.
void record_range(Interval range, std::map<std::string, std::string>& texts);
std::optional<Interval> recorded_range(const std::map<std::string, std::string>& texts);

}  // namespace fieldbake

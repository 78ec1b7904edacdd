#include "formats/image/png_range.h"

#include <fmt/core.h>

#include "core/text.h"

namespace fieldbake {
namespace {

constexpr const char* kKeyword = "fieldbake:range";

}  // namespace

std::optional<std::string> describe_clipping(Interval extent, Interval range, SampleType type) {
  const double half_code = (range.high - range.low) / largest_code(type) / 2;
  if (extent.low >= range.low - half_code && extent.high <= range.high + half_code) return {};
  return fmt::format("values run from {:.6g} to {:.6g}, past the range {}; they are cut to that", extent.low,
                     extent.high, format_range(range));
}

std::string format_range(Interval range) { return fmt::format("[{:.9g}, {:.9g}]", range.low, range.high); }

void record_range(Interval range, std::map<std::string, std::string>& texts) {
  texts[kKeyword] = fmt::format("{} {}", range.low, range.high);
}

std::optional<Interval> recorded_range(const std::map<std::string, std::string>& texts) {
  if (!texts.contains(kKeyword)) return {};
  const std::vector<std::string_view> ends = split(texts.at(kKeyword), ' ');
  if (ends.size() != 2) return {};
  const std::optional<double> low = parse_number(ends[0]), high = parse_number(ends[1]);
  if (!low || !high || !(*low < *high) || std::isinf(*high - *low)) return {};
  return Interval{*low, *high};
}

}  // namespace fieldbake

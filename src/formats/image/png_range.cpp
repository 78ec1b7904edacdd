#include "formats/image/png_range.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/image/png_chunks.h"

namespace fieldbake {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kKeyword = "fieldbake:range\0"sv;

}  // namespace

std::optional<std::string> describe_clipping(Interval extent, Interval range) {
  const double half_code = (range.high - range.low) / 255 / 2;
  if (extent.low >= range.low - half_code && extent.high <= range.high + half_code) return {};
  return fmt::format("values run from {:.6g} to {:.6g}, past the range {}; they are cut to that", extent.low,
                     extent.high, format_range(range));
}

std::string format_range(Interval range) { return fmt::format("[{:.9g}, {:.9g}]", range.low, range.high); }

std::string encode_range_chunk(Interval range) {
  return encode_png_chunk({"tEXt", fmt::format("{}{} {}", kKeyword, range.low, range.high)});
}

std::optional<Interval> recorded_range(std::string_view bytes) {
  if (!bytes.starts_with(kPngSignature)) return {};
  for (const PngChunk& chunk : png_chunks(bytes)) {
    if (chunk.type != "tEXt" || !chunk.data.starts_with(kKeyword)) continue;
    const std::vector<std::string_view> ends = split(chunk.data.substr(kKeyword.size()), ' ');
    if (ends.size() != 2) continue;
    const std::optional<double> low = parse_number(ends[0]), high = parse_number(ends[1]);
    if (low && high) return Interval{*low, *high};
  }
  return {};
}

}  // namespace fieldbake

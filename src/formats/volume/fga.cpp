// Unreal's .fga: text in which only commas separate the size, the two corners, and then the vectors.
#include <fmt/core.h>

#include <charconv>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

void check_fga_grid(const GridLayout& layout, const GridOptions&, Warnings& warnings) {
  constexpr int kLongestSide = 128;
  if (layout.channels != 2 && layout.channels != 3) {
    throw bad_input(fmt::format("a .fga file holds vectors, but this grid has {} channel{}", layout.channels,
                                layout.channels == 1 ? "" : "s"));
  }
  if (largest(layout.counts()) > kLongestSide) {
    warnings.push_back(fmt::format("Unreal imports at most {} cells a side, but this grid is {}",
                                   kLongestSide, format_size(layout)));
  }
}

/// A line for each vector, with the fewest digits that read back as the same floats. Each line begins with
/// the end of the one before, because the file must not end in a newline.
std::string format_rows(const OrientedGrid& grid, size_t begin, size_t end) {
  constexpr size_t kLongestValue = 17;  // as in "\n-1.23456789e-38,"
  Buffer<float> values((end - begin) * grid.layout().size[0] * 3);
  grid.read_rows(begin, end, 3, values.data());
  std::string text(values.size() * kLongestValue, '\0');
  char* at = text.data();
  for (size_t i = 0; i < values.size(); ++i) {
    if (i % 3 == 0) *at++ = '\n';
    at = std::to_chars(at, text.data() + text.size(), values[i]).ptr;
    *at++ = ',';
  }
  text.resize(at - text.data());
  return text;
}

void encode_fga_grid(GridOutput& output, Sink sink) {
  const OrientedGrid& grid = output.grid;
  const GridLayout& layout = grid.layout();
  // Fifteen digits drop the rounding error of the change to centimetres.
  const auto line = [](Vec3 v) { return fmt::format("{:.15g},{:.15g},{:.15g},", v.x, v.y, v.z); };
  sink(join({line(layout.counts()), line(layout.bounds.min), line(layout.bounds.max)}, "\n"));

  const size_t slab = grid.slab_rows(), batch = slab * 4 * ThreadLimit::current();
  for (size_t first = 0; first < grid.rows(); first += batch) {
    std::vector<std::string> texts(batch / slab);
    parallel_for(std::min(batch, grid.rows() - first), slab, [&](size_t begin, size_t end) {
      texts[begin / slab] = format_rows(grid, first + begin, first + end);
    });
    for (const std::string& text : texts) sink(text);
  }
}

class ValueReader {
 public:
  explicit ValueReader(std::string_view text) : text_(text) {
    // Exporters end the file with any of these, or none.
    using namespace std::string_view_literals;
    text_ = text_.substr(0, text_.find_last_not_of(", \t\r\n\x1A\0"sv) + 1);
  }

  size_t count() const { return text_.empty() ? 0 : std::ranges::count(text_, ',') + 1; }

  template <class Number>
  Number next() {
    const size_t comma = std::min(text_.find(',', at_), text_.size());
    const std::string_view word = trim(text_.substr(at_, comma - at_));
    const char* first = word.data() + (word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
    const char* last = word.data() + word.size();
    Number number{};
    std::from_chars_result parsed = std::from_chars(first, last, number);
    if (parsed.ec == std::errc::result_out_of_range) {
      double wide = 0;
      parsed = std::from_chars(first, last, wide);
      number = Number(wide);
    }
    if (parsed.ec != std::errc{} || parsed.ptr != last) reject(word, parsed.ptr);
    at_ = std::min(comma + 1, text_.size());
    return number;
  }

  Vec3 next_triple() { return {next<double>(), next<double>(), next<double>()}; }

 private:
  [[noreturn]] void reject(std::string_view word, const char* stop) const {
    const size_t offset = word.empty() ? at_ : word.data() - text_.data();
    const auto line = std::ranges::count(text_.substr(0, offset), '\n') + 1;
    if (word.empty()) throw bad_input(fmt::format("line {}: a value is missing between two commas", line));
    std::string shown(word.substr(0, std::min<size_t>(word.find_first_of("\r\n"), 30)));
    std::ranges::replace_if(
        shown, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
    const bool lacks_comma = stop > word.data() && stop < word.data() + word.size() &&
                             std::string_view(" \t\n;").find(*stop) != std::string_view::npos;
    throw bad_input(fmt::format("line {}: '{}' {}", line, shown,
                                lacks_comma ? "lacks a comma; only commas separate the values of a .fga file"
                                            : "is not a number, and a .fga file holds nothing else"));
  }

  std::string_view text_;
  size_t at_ = 0;
};

StoredGrid decode_fga_grid(std::string_view bytes, const GridQuery&) {
  constexpr size_t kHeaderValues = 9;
  const std::string text = decode_text(bytes);
  ValueReader reader(text);
  const size_t count = reader.count();
  // A count that is off is more often a missing comma or a foreign file than a cut, so look for those first.
  const auto miscounted = [&](size_t done, const std::string& message) {
    for (size_t i = done; i + 1 < std::max<size_t>(count, 2) && count > 0; ++i) reader.next<double>();
    return bad_input(message);
  };
  if (count < kHeaderValues) {
    throw miscounted(0,
                     fmt::format("the file is cut off: it has {} values, and the header alone has 9", count));
  }
  GridLayout layout = layout_from_header(3, reader.next_triple(), 3);
  layout.bounds = {reader.next_triple(), reader.next_triple()};
  if (!std::isfinite(length(layout.bounds.size()))) throw bad_input("the header's bounds are not finite");
  if (const size_t values = count - kHeaderValues; values != layout.values()) {
    throw miscounted(kHeaderValues,
                     fmt::format("the file is {}: {} vectors are {} values, but {} follow the header",
                                 values < layout.values() ? "cut off" : "too long", format_size(layout),
                                 layout.values(), values));
  }
  Grid grid(layout);
  for (float& value : grid.values) value = reader.next<float>();
  return {.grid = std::move(grid), .has_bounds = true, .pads_depth = true, .pads_vector = true};
}

}  // namespace

extern const GridFormat kFga{.extension = ".fga",
                             .axes = Axes::kUnreal,
                             .read_as_halves = true,
                             .check = check_fga_grid,
                             .encode = encode_fga_grid,
                             .decode = decode_fga_grid};

}  // namespace fieldbake

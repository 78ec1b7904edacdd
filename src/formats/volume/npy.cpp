// NumPy's .npy: a Python dictionary that gives type, order and shape, and then the array.
#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "formats/bytes.h"
#include "formats/half.h"
#include "formats/volume/grid_format.h"

namespace fieldbake {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMajorVersionAt = 6, kLengthAt = 8;

void encode_npy_grid(GridOutput& output, Sink sink) {
  const GridLayout& layout = output.grid.layout();
  const Precision precision = output.options.precision;
  std::string shape = fmt::format("{}, {}", layout.size[1], layout.size[0]);
  if (layout.dimensions == 3) shape = fmt::format("{}, {}", layout.size[2], shape);
  if (layout.channels > 1) shape += fmt::format(", {}", layout.channels);

  std::string header = fmt::format("{}\x01{}..{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}), }}",
                                   kMagic, '\0', precision == Precision::kHalf ? 2 : 4, shape);
  header.resize(header.size() / 64 * 64 + 63, ' ');  // the array starts on a multiple of 64 bytes
  header += '\n';
  set_number_at(header, kLengthAt, uint16_t(header.size() - kLengthAt - sizeof(uint16_t)));
  sink(header);
  write_texels(output.grid, layout.channels, precision, sink);
}

/// All that follows a key and its colon.
std::string_view entry(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw bad_input(fmt::format("the header has no '{}'", key));
  return trim(header.substr(colon + 1));
}

std::vector<double> parse_shape(std::string_view text) {
  const size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos)
    throw bad_input("the header's shape is damaged");
  std::vector<double> shape;
  for (std::string_view word : split(text.substr(1, close - 1), ',')) {
    word = trim(word);
    if (word.ends_with('L')) word.remove_suffix(1);  // Python 2's long
    if (word.empty()) continue;
    const std::optional<double> count = parse_number(word);
    if (!count) throw bad_input("the header's shape is damaged");
    shape.push_back(*count);
  }
  return shape;
}

GridLayout layout_from_shape(const std::vector<double>& shape, const GridQuery& query) {
  const int rank = int(shape.size());
  if (rank < 2 || rank > 4)
    throw bad_input(fmt::format("a grid has 2, 3 or 4 axes, but the array has {}", rank));
  const int dimensions = rank == 3 ? query.dimensions.value_or(shape[2] == 2 ? 2 : 3) : std::min(rank, 3);
  const double channels = rank > dimensions ? shape.back() : 1;
  if (channels != 1 && channels != 2 && channels != 3 && channels != 4) {
    throw bad_input(fmt::format("as a {}D grid the array would have {} channels, and 1 to 4 are possible",
                                dimensions, channels));
  }
  const Vec3 counts{shape[dimensions - 1], shape[dimensions - 2], dimensions == 3 ? shape[0] : 1};
  return layout_from_header(dimensions, counts, int(channels));
}

struct Type {
  std::string_view code;
  size_t size;
  float (*read)(std::string_view);
};

template <class Number>
constexpr Type type(std::string_view code) {
  return {code, sizeof(Number), [](std::string_view bytes) { return float(number_at<Number>(bytes, 0)); }};
}

constexpr std::array kTypes{
    Type{"f2", 2, [](std::string_view bytes) { return float_from_half(number_at<uint16_t>(bytes, 0)); }},
    type<float>("f4"),
    type<double>("f8"),
    type<uint8_t>("b1"),
    type<uint8_t>("u1"),
    type<uint16_t>("u2"),
    type<uint32_t>("u4"),
    type<uint64_t>("u8"),
    type<int8_t>("i1"),
    type<int16_t>("i2"),
    type<int32_t>("i4"),
    type<int64_t>("i8")};

/// `text` starts with a quoted byte order and code, such as '<f4'.
const Type& parse_type(std::string_view text) {
  for (const Type& known : kTypes) {
    if (text.size() > 4 && text.substr(2, 2) == known.code && text[4] == text[0]) return known;
  }
  std::string shown(text.substr(0, std::min<size_t>(text.find(','), 20)));
  std::erase_if(shown, [](char byte) { return byte < ' ' || byte > '~'; });
  throw bad_input(fmt::format("the array's type is {}, not plain real numbers; save it as float32", shown));
}

Grid read_array(std::string_view data, const GridLayout& layout, const Type& type, bool big_endian,
                bool fortran) {
  require_data_size(data, layout, type.size);
  Grid grid(layout);
  const size_t nx = layout.size[0], ny = layout.size[1], nz = layout.size[2];
  size_t next = 0;
  for (size_t k = 0; k < nz; ++k) {
    for (size_t j = 0; j < ny; ++j) {
      for (size_t i = 0; i < nx; ++i) {
        for (size_t c = 0; c < size_t(layout.channels); ++c, ++next) {
          const size_t index = fortran ? ((c * nx + i) * ny + j) * nz + k : next;
          std::string_view number = data.substr(index * type.size, type.size);
          std::array<char, 8> swapped;
          if (big_endian) number = {swapped.data(), std::ranges::reverse_copy(number, swapped.data()).out};
          grid.values[next] = type.read(number);
        }
      }
    }
  }
  return grid;
}

StoredGrid decode_npy_grid(std::string_view bytes, const GridQuery& query) {
  require_header(bytes, kLengthAt + sizeof(uint32_t));
  const int version = number_at<uint8_t>(bytes, kMajorVersionAt);
  if (version < 1 || version > 3) throw bad_input(fmt::format("version {} of .npy is not known", version));
  const size_t start = kLengthAt + (version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
  const size_t length =
      version == 1 ? number_at<uint16_t>(bytes, kLengthAt) : number_at<uint32_t>(bytes, kLengthAt);
  require_header(bytes, start + length);
  const std::string_view header = bytes.substr(start, length), data = bytes.substr(start + length);

  const std::string_view description = entry(header, "descr"), order = entry(header, "fortran_order");
  const Type& type = parse_type(description);
  const bool big_endian = description[1] == '>', fortran = order.starts_with("True");
  if (!fortran && !order.starts_with("False")) throw bad_input("the header's fortran_order is damaged");
  const GridLayout layout = layout_from_shape(parse_shape(entry(header, "shape")), query);
  if (type.code == "f4" && !big_endian && !fortran) return {read_texels(data, layout, Precision::kFloat)};
  return {read_array(data, layout, type, big_endian, fortran)};
}

}  // namespace

extern const GridFormat kNpy{.extension = ".npy",
                             .magic = kMagic,
                             .options = "precision",
                             .encode = encode_npy_grid,
                             .decode = decode_npy_grid};

}  // namespace fieldbake

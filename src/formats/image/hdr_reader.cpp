#include "formats/image/hdr_reader.h"

#include "core/error.h"
#include "core/text.h"
#include "formats/cursor.h"
#include "formats/limits.h"

namespace fieldbake {
namespace {

using Rgbe = std::array<uint8_t, 4>;
constexpr int kExponentBias = 128 + 8;  // the other three bytes count in 256ths

std::string_view take_line(Cursor& file) { return trim(file.take_until('\n')); }

Error damaged() { return bad_input("the HDR file is damaged: a run of pixels does not fit its row"); }

/// Each component on its own. A code above 128 repeats the next byte; any other counts literal bytes.
void read_packed_row(Cursor& file, std::vector<Rgbe>& row) {
  for (int c = 0; c < 4; ++c) {
    for (size_t x = 0; x < row.size();) {
      const size_t code = file.number<uint8_t>(), count = code > 128 ? code - 128 : code;
      if (count == 0 || count > row.size() - x) throw damaged();
      const std::string_view bytes = file.take(code > 128 ? 1 : count);
      for (size_t i = 0; i < count; ++i) row[x++][c] = bytes[code > 128 ? 0 : i];
    }
  }
}

/// Pixel after pixel. In the older packing, (1, 1, 1, n) repeats the one before n times, and each such mark
/// that follows gives the next byte of that count.
void read_plain_row(Cursor& file, std::vector<Rgbe>& row) {
  for (size_t x = 1, scale = 1; x < row.size();) {
    const Rgbe pixel = file.number<Rgbe>();
    if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
      row[x++] = pixel;
      scale = 1;
      continue;
    }
    const size_t count = pixel[3] * scale;
    if (scale > row.size() || count > row.size() - x) throw damaged();
    std::fill_n(&row[x], count, row[x - 1]);
    x += count;
    scale *= 256;
  }
}

void read_row(Cursor& file, std::vector<Rgbe>& row) {
  row[0] = file.number<Rgbe>();
  // A packed row starts with 2, 2 and its width. Very short and very long rows are never packed.
  if (row.size() >= 8 && row.size() < 32768 && row[0][0] == 2 && row[0][1] == 2 && row[0][2] < 128) {
    if (row[0][2] * size_t{256} + row[0][3] != row.size()) throw damaged();
    return read_packed_row(file, row);
  }
  read_plain_row(file, row);
}

}  // namespace

Image decode_hdr(std::string_view bytes, const MemoryLimit& memory) {
  Cursor file{bytes, "the HDR file is cut short"};
  for (std::string_view line = take_line(file); !line.empty(); line = take_line(file)) {
    if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) {
      throw bad_input("only HDR files of FORMAT=32-bit_rle_rgbe are supported");
    }
  }
  std::vector<std::string_view> size = split(take_line(file), ' ');
  std::erase(size, "");
  const bool by_rows = size.size() == 4 && size[0].ends_with('Y') && size[2].ends_with('X');
  const auto height = by_rows ? parse_number(size[1]) : std::nullopt;
  const auto width = by_rows ? parse_number(size[3]) : std::nullopt;
  if (!width || !height) throw bad_input("the HDR file's size is not of the form '-Y height +X width'");
  check_picture_size(int64_t(std::clamp(*width, 0.0, 1e15)), int64_t(std::clamp(*height, 0.0, 1e15)));
  // However it is packed, a row takes a pixel and a mark to repeat it.
  if (std::min(*width, 2.0) * *height * sizeof(Rgbe) > double(file.rest.size()))
    throw bad_input(file.cut_short);
  memory.check_picture(int64_t(*width), int64_t(*height), 3 * sizeof(float));

  const int columns = int(*width), rows = int(*height);
  Image image(columns, rows, 3, SampleType::kFloat);
  const bool upward = size[0] == "+Y", leftward = size[2] == "-X";
  std::vector<Rgbe> row(columns);
  for (int y = 0; y < rows; ++y) {
    read_row(file, row);
    for (int x = 0; x < columns; ++x) {
      float* pixel =
          &image.samples<float>()[image.index(leftward ? columns - 1 - x : x, upward ? rows - 1 - y : y)];
      const float unit = row[x][3] == 0 ? 0 : std::ldexp(1.0F, row[x][3] - kExponentBias);
      for (int c = 0; c < 3; ++c) pixel[c] = row[x][c] * unit;
    }
  }
  return image;
}

}  // namespace fieldbake
